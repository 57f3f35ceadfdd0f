"""Identifiers, copies of the label and copies of rows: left out, refused or warned of."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from smilebench._errors import SetupError
from smilebench.config.sources import built_in_datasets
from smilebench.datasets.catalogue import read_built_in
from smilebench.datasets.readers.read import read_arrays, read_user_file, rows_like

N = 120
RANDOM = np.random.default_rng(0)
NOISE, SORTED = RANDOM.normal(size=N), np.repeat([0, 1], N // 2)
MIXED = RANDOM.permutation(SORTED)
SPARSE = RANDOM.choice(10**6, N, replace=False)
GAPS = np.sort(RANDOM.choice(2 * N, N, replace=False))


def read(name, values, y=SORTED, **options):
    return read_arrays(pd.DataFrame({name: values, "x": NOISE}), y, **options)


IDENTIFIERS = [
    ("id", np.arange(N)),
    ("a", np.arange(N) + 1001),
    ("a", np.arange(N)[::-1]),
    ("a", GAPS),
    ("patientId", SPARSE),
    ("Sample", SPARSE),
    ("order number", np.sort(SPARSE)),
    ("timestamp", np.sort(SPARSE) + 1_700_000_000),
    ("rownames", np.tile(np.arange(N // 3), 3)),
    ("name", [f"P{number}" for number in SPARSE]),
]


@pytest.mark.parametrize(("name", "values"), IDENTIFIERS)
def test_an_identifier_is_left_out_unless_it_is_kept(name, values):
    dataset = read(name, values)
    assert (dataset.columns, dataset.text_columns, dataset.warnings) == (("x",), (), ())
    assert dataset.features[:, 0].tolist() == NOISE.tolist()
    assert dataset.decisions == (f"Left out column {name!r}: it is an identifier. `keep` (--keep) makes it a feature.",)
    assert read(name, values, keep=[name.upper()]).columns == (name, "x")


def test_new_rows_may_have_the_identifier_or_lack_it():
    frame = pd.DataFrame({"id": np.arange(N), "soil": ["sand", "clay", "loam"] * (N // 3), "x": NOISE})
    dataset = read_arrays(frame, SORTED)
    assert dataset.text_columns == (0,)
    for rows in (frame, frame.to_numpy(), frame[["x", "soil"]], frame[["soil", "x"]].to_numpy()):
        np.testing.assert_array_equal(rows_like(dataset, rows), dataset.features)


def test_more_names_than_the_limit_of_categories_are_left_out():
    frame = pd.DataFrame({"who": [f"P{row}" for row in range(1500)], "x": np.random.default_rng(0).normal(size=1500)})
    assert read_arrays(frame, np.arange(1500) % 2).columns == ("x",)
    with pytest.raises(SetupError, match=r"no column is left besides the label and identifiers: 'who'. `keep`"):
        read_arrays(frame[["who"]], np.arange(1500) % 2)


def test_a_counter_that_starts_again_in_the_test_file_is_left_out(tmp_path):
    for side, rows in {"train": slice(0, None, 2), "test": slice(1, None, 2)}.items():
        table = pd.DataFrame({"n": np.arange(N // 2) + 1, "x": NOISE[rows], "y": SORTED[rows]})
        table.to_csv(tmp_path / f"{side}.csv", index=False)
    assert read_user_file(tmp_path / "train.csv", "y", test=tmp_path / "test.csv").columns == ("x",)


@pytest.mark.parametrize(
    ("name", "values"),
    [("a", RANDOM.permutation(GAPS)), ("batch number", SPARSE), ("a", np.tile(np.arange(N // 2), 2))],
)
def test_what_may_be_an_identifier_is_refused_until_it_is_dropped_or_kept(name, values):
    with pytest.raises(SetupError, match=f"'{name}' looks like an identifier.*`drop`.*`keep`"):
        read(name, values)
    assert read(name, values, keep=[name]).columns == (name, "x")
    assert read(name, values, drop=[name]).columns == ("x",)


def test_a_column_in_the_order_of_rows_and_classes_stays_with_a_warning():
    (warning,) = read("income", np.sort(SPARSE)).warnings
    assert "in the order of 'income'" in warning
    assert read("income", np.sort(SPARSE), keep=["income"]).warnings == ()
    assert read("income", np.sort(SPARSE), MIXED).warnings == ()


def test_an_identifier_of_subjects_is_refused_until_it_is_the_group():
    subjects = np.arange(N) // 4
    with pytest.raises(SetupError, match=r"'patient_id' seems to name subjects.*`group`.*`drop`.*`keep`"):
        read("patient_id", subjects)
    assert read("patient_id", subjects, group="patient_id").columns == ("x",)


def slipped(values, count, to=None):
    values = np.array(values, dtype=object)
    values[:count] = 1 - values[:count] if to is None else to
    return values


@pytest.mark.parametrize(
    ("values", "but"),
    [
        (MIXED, ""),
        (np.where(MIXED, "ill", "well"), ""),
        (np.where(np.arange(N) % 5, 7 - MIXED, np.nan), ""),
        (2 * MIXED + np.arange(N) % 2, ""),
        (slipped(MIXED, 1), ", but for 1 row"),
        (slipped(MIXED, 2), ", but for 2 rows"),
        (slipped(np.where(MIXED, "ill", "well"), 1, "wel"), ""),
    ],
)
def test_a_copy_of_the_label_is_refused_until_it_is_dropped_or_kept(values, but):
    with pytest.raises(SetupError, match=rf"'outcome' alone determines the label{but}\..*`drop`.*`keep`"):
        read("outcome", values, MIXED)
    assert read("outcome", values, MIXED, keep=["outcome"]).columns == ("outcome", "x")


def test_a_one_hot_label_is_refused_but_the_mark_of_one_class_is_not():
    y = RANDOM.integers(3, size=N)
    X = np.column_stack([NOISE, np.eye(3)[y]])
    with pytest.raises(SetupError, match=r"'2', '3', '4' are the label, one-hot coded.*`drop`.*`keep`"):
        read_arrays(X, y)
    assert read_arrays(X, y, keep=[2, 3, 4]).features.shape == (N, 4)
    assert read_arrays(X[:, :2], y).features.shape == (N, 2)


@pytest.mark.parametrize(
    ("name", "values", "y"),
    [
        ("dose", MIXED + NOISE / 100, MIXED),
        ("dose", np.sort(NOISE), SORTED),
        ("price", SPARSE, SPARSE > 500_000),
        ("test", slipped(MIXED, 6), MIXED),
        ("rare sign", np.arange(N) == 5, np.arange(N) % 60 == 5),
        ("grade", np.where(np.arange(N), 3 * MIXED + np.arange(N) % 3, 3 - 3 * MIXED), MIXED),
        ("hour", np.arange(N) % 24, SORTED),
        ("store_id", np.arange(N) % 15 * 7, MIXED),
        ("survival time", SPARSE, MIXED),
    ],
)
def test_a_column_that_merely_predicts_well_or_looks_regular_stays(name, values, y):
    dataset = read(name, values, y)
    assert (dataset.columns, dataset.decisions, dataset.warnings) == ((name, "x"), (), ())


def test_keep_must_name_a_column_that_is_not_dropped():
    with pytest.raises(SetupError, match=r"`keep` .--keep. names 'idd'.*Did you mean 'id'"):
        read("id", np.arange(N), keep=["idd"])
    with pytest.raises(SetupError, match="both list 'id'"):
        read("id", np.arange(N), keep=["id"], drop=["ID"])


def subjects(count, repeats, columns, noise=0.05):
    random = np.random.default_rng(0)
    X = np.repeat(random.normal(size=(count, columns)), repeats, axis=0)
    return X + noise * random.normal(size=X.shape), np.repeat(random.integers(2, size=count), repeats)


def sides(is_test):
    return np.where(is_test, "test", "train")


@pytest.mark.parametrize("shape", [(40, 6, 5), (100, 2, 8), (20, 50, 10), (60, 5, 768, 0.3), (60, 6, 3, 0.02)])
def test_near_copies_are_warned_of_unless_there_are_groups(shape):
    X, y = subjects(*shape)
    (warning,) = read_arrays(X, y).warnings
    assert "near-copies, so the scores may be too high unless `group`" in warning
    assert read_arrays(X, y, group=np.arange(len(y)) // shape[1]).warnings == ()


def test_exact_copies_are_left_to_the_splits():
    assert read_arrays(*subjects(100, 2, 8, noise=0)).warnings == ()


def test_in_a_given_split_only_near_copies_across_it_count():
    X, y = subjects(40, 6, 5)
    assert "test rows have near-copies" in read_arrays(X, y, split_column=sides(np.arange(240) % 3 == 0)).warnings[0]
    assert read_arrays(X, y, split_column=sides(np.arange(240) >= 180)).warnings == ()


def test_a_test_side_of_mostly_copies_is_refused():
    X, y = subjects(100, 1, 4)
    rows = np.r_[:80, :30, 80:100]
    with pytest.raises(SetupError, match=r"30 of the 50 test rows are copies of training rows.*`split_column`"):
        read_arrays(X[rows], y[rows], split_column=sides(np.arange(130) >= 80))
    with pytest.raises(SetupError, match="30 of the 50 test rows are copies"):
        read_arrays(np.c_[np.arange(130), X[rows]], y[rows], split_column=sides(np.arange(130) >= 80))


def test_equal_rows_of_few_values_are_different_cases_unless_the_sides_are_one_table():
    X, is_test = np.random.default_rng(0).integers(3, size=(200, 3)), np.arange(200) >= 100
    y = np.tile(MIXED[:100], 2)
    assert read_arrays(X, y, split_column=sides(is_test)).warnings == ()
    with pytest.raises(SetupError, match="100 of the 100 test rows are copies"):
        read_arrays(np.tile(X[:100], (2, 1)), y, split_column=sides(is_test))


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "breast_cancer"])
def test_well_known_tables_are_quiet(name):
    dataset = read_arrays(*getattr(datasets, f"load_{name}")(return_X_y=True))
    assert (dataset.decisions, dataset.warnings) == ((), ())


@pytest.mark.parametrize("rows", [30, 100, 1000])
@pytest.mark.parametrize("columns", [1, 2, 3, 6, 12])
@pytest.mark.parametrize("levels", [2, 5, 200, 10**9])
def test_ordinary_tables_are_quiet(rows, columns, levels):
    random = np.random.default_rng(rows + columns)
    X = random.integers(levels, size=(rows, columns))
    dataset = read_arrays(X, X[:, 0] / levels + random.normal(size=rows) > 0.5)
    assert (dataset.decisions, dataset.warnings) == ((), ())


def test_far_apart_classes_and_constant_or_missing_columns_are_quiet():
    X, y = datasets.make_blobs(120, 5, centers=4, cluster_std=0.1, random_state=0)
    X[::7, 0] = np.nan
    assert read_arrays(np.column_stack([X, np.ones(120), np.full(120, np.nan)]), y).warnings == ()


def test_columns_that_follow_from_two_others_are_no_sign_of_copies():
    X, y = datasets.make_classification(300, 4, n_redundant=2, weights=[0.9], class_sep=0.5, flip_y=0, random_state=0)
    assert read_arrays(X, y).warnings == ()


PUBLIC = {
    name: entry
    for name, entry in built_in_datasets().items()
    if entry.file and entry.rows <= 2500 and not (entry.parts or entry.encoder or "features" in entry.options)
}


@pytest.mark.parametrize("name", PUBLIC)
def test_public_tables_keep_their_classes_and_columns(mirror, name):
    """The built-in datasets are pinned, and are read without the checks for leaks."""
    entry = PUBLIC[name]
    own, pinned = read_user_file(mirror / name / entry.file, **entry.options), read_built_in(mirror / name, entry)
    assert (own.classes, len(own.columns)) == (pinned.classes, len(pinned.columns))

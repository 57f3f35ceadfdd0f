"""A warning stands with the score, wherever that is shown."""

import pandas as pd

from reporting.synthetic import (
    dataset,
    html_of,
    ladder,
    make_run,
    markdown_rows,
    method,
    page_of,
    part,
    said,
    table_files,
)

COPIES = "Many rows are near-copies."


def warned_run():
    source = dataset("d0")
    source.summary.warnings.append(f"{COPIES} Name their subjects in `group`.")
    warnings = [f"smile on {name}: Tuning cannot choose." for name in ("d0", "d1", "not_shown")]
    return make_run(ladder(2, a=60, smile=70, x=50), [method("x", role="control")], [source], warnings=warnings)


def test_every_table_and_display_has_the_datasets_warning_and_only_its_own_cells(tmp_path):
    run = warned_run()
    texts = table_files(run, tmp_path) | {"notebook": run._repr_html_(), "terminal": repr(run)}
    assert {name.partition(".")[0] for name, text in texts.items() if COPIES not in text} == {"tuning"}
    assert {name.partition(".")[0] for name, text in texts.items() if "cannot choose" not in text} == {"controls"}
    assert markdown_rows(texts["table1.md"])["d0 [a]"] == ["60.5±0.7", "**70.5±0.7** [b]"]
    assert "- [b] Warning on smile (d0 and d1): Tuning cannot choose." in texts["table1.md"]


def test_latex_without_footnotes_keeps_a_warnings_first_sentence():
    text = warned_run().latex(footnotes=False)
    assert rf"\textsuperscript{{a}}\,Warning on d0: {COPIES}" in text
    assert r"d0\textsuperscript{a}" in text
    assert "subjects" not in text


def test_the_answer_and_the_numbers_behind_it_have_the_warnings(tmp_path):
    opening = part(html_of(warned_run()), '<p id="answer" class="callout">', "</aside>")
    assert "2 warnings limit these scores. Warning on d0: Many rows" in opening
    page_of(warned_run(), tmp_path)
    cells = pd.read_csv(tmp_path / "statistics/cells.csv", keep_default_na=False)
    assert [text.count("Warning on") for text in cells["warnings"]] == [1, 2, 1, 0, 1, 0]


def test_many_warnings_leave_room_for_the_answer_and_none_adds_nothing():
    run = make_run(ladder(9, smile=70))
    assert "arning" not in said(run)
    for source in run.provenance.datasets:
        source.summary.warnings.append(COPIES)
    assert said(run).count(COPIES) == 6
    assert "The footnotes have 3 more warnings." in said(run)

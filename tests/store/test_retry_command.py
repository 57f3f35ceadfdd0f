import pytest

from smilebench.store.provenance import retry_command


@pytest.mark.parametrize(
    ("typed", "retried"),
    [
        ("smilebench run --config 'a=[1, 2]'", "smilebench run --config 'a=[1, 2]' --config retry_failed=true"),
        ("smilebench compare x.csv --label y", "smilebench compare x.csv --label y --retry-failed"),
        ("snakemake --cores 2", "snakemake --cores 2 --config retry_failed=true"),
        ("snakemake -C 'a=[1, 2]' --cores 2", "snakemake -C retry_failed=true 'a=[1, 2]' --cores 2"),
        ("snakemake --config=a=1", "snakemake --config retry_failed=true a=1"),
    ],
)
def test_it_is_the_command_as_typed_with_one_more_option(typed, retried):
    assert retry_command(typed) == retry_command(retried) == retried

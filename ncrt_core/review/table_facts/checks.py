"""Running every check on a table."""

from functools import lru_cache

from ncrt_core.pipeline.result import ScanResult
from ncrt_core.review.table_facts.constant_columns import find_constant_columns
from ncrt_core.review.table_facts.contradictions import find_contradictions
from ncrt_core.review.table_facts.fact import CheckedTable, TableFact
from ncrt_core.review.table_facts.giveaways import find_giveaways
from ncrt_core.review.table_facts.impossible_values import find_impossible_values
from ncrt_core.review.table_facts.placeholders import find_placeholders
from ncrt_core.review.table_facts.repeats import find_repeats
from ncrt_core.review.table_facts.twins import find_twins

CHECKS = (  # what distorts a model's score most comes first
    find_twins,
    find_repeats,
    find_contradictions,
    find_giveaways,
    find_impossible_values,
    find_placeholders,
    find_constant_columns,
)


def check_table(table: CheckedTable) -> list[TableFact]:
    return [fact for check in CHECKS if (fact := check(table))]


@lru_cache(maxsize=2)
def table_facts(result: ScanResult) -> list[TableFact]:
    """Of the file as it came. The scan lends only its sets of identical rows, which are slow."""
    return check_table(CheckedTable(result.data, result.unique_row))

"""Every table that a study calls for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from statreport.paper.tables.checks import check_tables
from statreport.paper.tables.components import component_tables
from statreport.paper.tables.data import data_tables
from statreport.paper.tables.maker import Maker
from statreport.paper.tables.models import model_tables
from statreport.paper.tables.reproduction import reproduction_tables
from statreport.paper.tables.variables import variable_tables

if TYPE_CHECKING:
    from statreport.paper.document import Table
    from statreport.paper.facts.study import Facts
    from statreport.paper.naming import Naming
    from statreport.parity.verdict import Reproduction


def study_tables(naming: Naming, facts: Facts, reproduction: Reproduction | None) -> dict[str, Table]:
    maker = Maker(naming, facts)
    makers = (variable_tables, data_tables, model_tables, component_tables, check_tables)
    tables = [table for make in makers for table in make(maker)]
    if reproduction:
        tables += reproduction_tables(maker, reproduction)
    return {table.key: table for table in tables if table.rows}

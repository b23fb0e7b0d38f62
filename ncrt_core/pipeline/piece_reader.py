"""Reading every piece of a table with the label, classes and roles of one sample."""

import pandas as pd
import pyarrow as pa

from ncrt_core.arrays import IntVector
from ncrt_core.io.row_groups import Piece, as_table
from ncrt_core.io.table import Table
from ncrt_core.schema.filters import start_times
from ncrt_core.schema.labelled_table import LabelledTable
from ncrt_core.schema.labelling import label_table
from ncrt_core.schema.options import TableOptions
from ncrt_core.schema.shared_features import features_like
from ncrt_core.schema.times import read_times


class PieceReader:
    """How a sample was read, so that every piece is read the same way.

    The sample must show each value of the label columns: see `label_examples`.
    """

    def __init__(self, options: TableOptions, *sample: pa.Table) -> None:
        table = as_table(*sample)
        self.data = label_table(table, options)
        self._columns = [self.data.label, *self.data.second_labels]
        self._example = self._keys(table).drop_duplicates().rename_axis("example row").reset_index()

    def _keys(self, table: Table) -> pd.DataFrame:
        return table.frame[self._columns].astype("string")

    def label_examples(self, piece: Piece) -> pd.DataFrame:
        """The piece's first row of each kind, indexed by position."""
        return self._keys(as_table(piece.read())).set_axis(piece.positions).drop_duplicates()

    def labelled(self, rows: pa.Table, positions: IntVector) -> LabelledTable:
        """Those rows' features, flow fields, second opinion and label, indexed by position."""
        table, data = as_table(rows), self.data
        example = self._keys(table).merge(self._example, "left")["example row"].to_numpy()
        frame = features_like(table, data).set_axis(positions)
        for name in (*data.fields.columns.values(), *data.opinion_columns):
            if name not in frame:
                frame[name] = self._context(table.frame[name]).set_axis(positions)
        frame[data.label] = data.table.frame[data.label].iloc[example].set_axis(positions)
        return data.with_rows(frame, data.labels.codes[example])

    def _context(self, cells: pd.Series) -> pd.Series:
        """A piece may hold one day, which alone does not say whether 4/7 is in April or July."""
        times = start_times(self.data)
        if cells.name != self.data.fields.get("start") or not times or not times.dated:
            return cells
        ends = self.data.table.frame[cells.name][[times.values.idxmin(), times.values.idxmax()]]
        own = read_times(pd.concat([cells, ends], ignore_index=True))
        return own.values[: len(cells)] if own else cells

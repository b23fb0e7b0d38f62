"""A scan's maps: PCA at once, and UMAP when its job has finished."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ncrt_core.arrays import FloatMatrix, IntVector
from ncrt_core.features.maps import pca_map, umap_map
from ncrt_core.workspace.scans import array_path, load_array, save_array
from ncrt_core.workspace.store import Workspace

MapKind = Literal["PCA", "UMAP"]


@dataclass(frozen=True, eq=False)
class Map:
    kind: MapKind
    places: FloatMatrix  # one for every row

    def at(self, rows: IntVector | slice) -> FloatMatrix:
        """Rounded, to be short in JSON."""
        return self.places[rows].astype(float).round(4)


def _path(workspace: Workspace, scan_id: str, kind: MapKind) -> Path:
    return array_path(workspace, scan_id, kind.lower())


def has_umap(workspace: Workspace, scan_id: str) -> bool:
    return _path(workspace, scan_id, "UMAP").exists()


def draw_umap(workspace: Workspace, scan_id: str) -> None:
    points, given = (load_array(array_path(workspace, scan_id, n)) for n in ("points", "given"))
    save_array(_path(workspace, scan_id, "UMAP"), umap_map(points, given))


def load_map(workspace: Workspace, scan_id: str, kind: MapKind | None = None) -> Map:
    """The map of that kind, or the best there is."""
    kind = kind or ("UMAP" if has_umap(workspace, scan_id) else "PCA")
    path = _path(workspace, scan_id, kind)
    if kind == "PCA" and not path.exists():
        save_array(path, pca_map(load_array(array_path(workspace, scan_id, "points"))))
    return Map(kind, load_array(path))

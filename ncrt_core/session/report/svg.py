"""Pictures as the paths and places of an SVG."""

from datetime import UTC, datetime, timedelta

import numpy as np

from ncrt_core.review.time_axis import DAY, MINUTE, WIDTHS
from ncrt_core.session.pictures.map_picture import Points
from ncrt_core.session.pictures.timeline_picture import Bars, TimelinePicture

BREAK = 0.012  # of the axis, where time is left out
TICK_ROOM = 78  # pixels
EPOCH = datetime.fromtimestamp(0, UTC)


def dots(points: Points, width: int, height: int) -> str:
    """Lines of no length, which round caps make into dots. One for each pixel that has a row."""
    pixels = np.unique((points.places * (width, -height) + (0, height)).round().astype(int), axis=0)
    return "".join(f"M{x} {y}h0" for x, y in pixels.tolist())


class TimeAxis:
    def __init__(self, picture: TimelinePicture, width: int) -> None:
        self._picture = picture
        self._times = np.ravel(picture.stretches)
        lengths = np.diff(self._times).astype(float)
        lengths[1::2] = BREAK * lengths[::2].sum()
        self._scale = width / lengths.sum()
        self._places = np.append(0, np.cumsum(lengths)) * self._scale
        self._width = width

    @property
    def stretches(self) -> list[list[float]]:
        return self._places.reshape(-1, 2).round(1).tolist()

    @property
    def ticks(self) -> list[tuple[float, str, str]]:
        """Each with its place, its time, and its date where that is new."""
        least = TICK_ROOM / self._scale
        step = next((w for w in WIDTHS if w >= least), DAY * int(np.ceil(least / DAY)))
        form = "%H:%M:%S" if step < MINUTE else "%H:%M"
        ticks, free, day = [], 0.0, ""
        for start, end in self._picture.stretches:
            for time in range(-(-start // step) * step, end, step) or [start]:
                place = float(np.interp(time, self._times, self._places))
                if free <= place <= self._width - TICK_ROOM / 3:
                    moment = EPOCH + timedelta(seconds=time)
                    date = moment.date().isoformat() * self._picture.dated
                    ticks.append((round(place, 1), moment.strftime(form), date * (date != day)))
                    free, day = place + 0.8 * TICK_ROOM, date
        return ticks

    def path(self, bars: Bars, lane_height: int) -> str:
        left = np.interp(bars.bins["start"], self._times, self._places)
        width = max(self._picture.width * self._scale, 1.2)
        tops, heights = (lane_height * bars.bins[name] for name in ("top", "height"))
        return "".join(
            f"M{x:.1f} {y:.1f}h{width:.1f}v{max(height, 0.5):.1f}h-{width:.1f}z"
            for x, y, height in zip(left, tops, heights, strict=True)
        )

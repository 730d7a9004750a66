"""A drawing's scene, by its arrangement."""

from awml.drawing.model import Drawing
from awml.drawing.painting import board, canvas, jobs, way
from awml.drawing.painting.frame import framed, scene_of
from awml.drawing.painting.shapes import Scene

_FIGURES = {
    "way": way.figures,
    "spread": way.in_two_columns,
    "canvas": canvas.figures,
    "jobs": jobs.figures,
    "board": board.figures,
}


def scene_for(drawing: Drawing, *, titled: bool = True, key: bool = False) -> Scene:
    assert drawing.arrangement
    body = scene_of(_FIGURES[drawing.arrangement](drawing))
    return framed(body, drawing, titled=titled, has_key=key)

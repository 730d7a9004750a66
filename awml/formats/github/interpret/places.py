"""What a step reads from a place that an AWML model describes."""

from collections.abc import Iterator
from contextlib import contextmanager

from awml.automation.scripts.values import Value, derived
from awml.formats.github.interpret.context import ANY_NAME, StepContext
from awml.formats.github.interpret.scenario import relayed_origin


@contextmanager
def reading_its_place(context: StepContext) -> Iterator[None]:
    """All that the step leaves behind may hold the place's text, unless it is a constant."""
    runner, before = context.runner, dict(context.runner.files)
    yield
    origin = relayed_origin(context.step.title, context.step.site)
    text = Value(taints={origin: None})
    for given in (context.outputs, context.exports):
        given |= {name: derived(v, text) for name, v in given.items() if v.options is None}
    context.outputs.setdefault(ANY_NAME, text)
    for path, value in list(runner.files.items()):
        if before.get(path) is not value and value.options is None:
            runner.write(path, derived(value, text))
    runner.download(text)

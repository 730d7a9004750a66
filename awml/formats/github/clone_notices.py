"""What a reader must know of how another repository was read for a `uses`."""

from collections.abc import Iterator

from awml.finding import Note
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import Job, JobStep
from awml.source.files import Clone
from awml.wording import listing, printable, quote


def clone_notices(repository: Repository) -> Iterator[Note]:
    for node in repository.users_of_others():
        path = repository.mounted(node.uses)
        if path and (clone := repository.mounts.clone_at(path)):
            at = node.site.at("uses").span()
            yield from (Note(at, message) for message in _messages(node, clone, repository))


def _messages(node: Job | JobStep, clone: Clone, repository: Repository) -> Iterator[str]:
    folder, ref = printable(clone.work_tree), quote(node.uses.partition("@")[2])
    read = repository.called(node) if isinstance(node, Job) else repository.action(node.uses)
    if clone.rivals:
        yield f"{folder} is read for it, and not {listing(map(printable, clone.rivals), 'or')}"
    if not read:
        where = f" at {ref}" if clone.at_ref else ""
        yield f"the clone in {folder} has no such file{where}, so it is unseen"
    elif not clone.at_ref:
        yield f"git has no {ref} in {folder}, so its work tree is read instead"
    elif repository.is_own(clone) and read.site.source.file.startswith(clone.at_ref):
        yield f"it is read as it is at {ref}, so the changes in the work tree aren't judged here"

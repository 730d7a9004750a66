"""Rewrites the JSON tables in awml/formats/n8n/knowledge from n8n's npm packages: `make n8n-nodes`.

The packages are only unpacked in memory and read. The tables take ids, numbers and the names of
parameters from them, and none of their prose or code. Arguments, if any, are tarballs to read
instead of the newest ones.
"""

import json
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from awml.automation.knowledge.verbs import Sense, has_word, only_reads, words_of
from awml.formats.n8n.knowledge.labels import LABELS
from awml.formats.n8n.knowledge.nodes import TABLE
from awml.formats.n8n.knowledge.parameters import TARGETS, SinkKind, listed_sink, parameters
from awml.formats.n8n.knowledge.services import Trait, traits_of
from awml.formats.n8n.knowledge.triggers import trigger_named
from awml.formats.n8n.knowledge.type_names import NAMES, spelled_out

PACKAGES = ("n8n-nodes-base", "@n8n/n8n-nodes-langchain")
COMPARISONS = {
    "eq": lambda version, bound: version == bound,
    "not": lambda version, bound: version != bound,
    "gt": lambda version, bound: version > bound,
    "gte": lambda version, bound: version >= bound,
    "lt": lambda version, bound: version < bound,
    "lte": lambda version, bound: version <= bound,
    "between": lambda version, bound: bound["from"] <= version <= bound["to"],
}
FREE_TYPES = ("string", "number", "json", "resourceLocator")
SELECTORS = ("resource", "operation", "authentication")
MAKING = ("", "add", "append", "create", "insert", "post", "send", "upload")
LABELLED = re.compile(
    r"url|endpoint|method|variables|workflow(id|json|path|url)"
    r"|(?!send)\w*(body|code|header|query)\w*",
    re.IGNORECASE,
)
OF_QUERIES = ("query", "sqlQuery", "options.queryReplacement")
NAMES_AN_ID = re.compile(r"(?:(\w+) )?(?:Names? or )?IDs?$")
NAMES_A_RECIPIENT = re.compile(
    r"(To|B?CC|Recipients?|Attendees?|Invitees?)( (Emails?|Address.*|Recipients?|Phone.*))?$",
    re.IGNORECASE,
)


def matches(value, conditions):
    return any(
        all(COMPARISONS[test](value, bound) for test, bound in condition["_cnd"].items())
        if isinstance(condition, dict)
        else value == condition
        for condition in conditions
    )


def shown(field, chosen):
    """Whether the editor can show a field, given a version, a resource or an operation."""
    display = field.get("displayOptions", {})
    show, hide = (
        {key.lstrip("/"): each for key, each in display.get(side, {}).items()}
        for side in ("show", "hide")
    )
    return all(
        matches(value, show.get(key, [value])) and not matches(value, hide.get(key, []))
        for key, value in chosen.items()
        if value != ""
    )


def choices(field):
    return [str(option["value"]) for option in field.get("options", [])] or [str(field["default"])]


def facts_of(description, version):
    """A version's default resource, and each resource's default, reading and writing operations."""
    facts = {"trigger": True} if "trigger" in description["group"] else {}
    for field in description["properties"]:
        if not shown(field, {"@version": version}):
            continue
        if field["name"] == trigger_named(description["name"]).chosen_by and field.get("options"):
            facts["events"] = " ".join(choices(field))
        if field["name"] == "resource":
            facts.setdefault("resource", field["default"])
        if field["name"] != "operation":
            continue
        for resource in field.get("displayOptions", {}).get("show", {}).get("resource", [""]):
            known = facts.setdefault("operations", {})
            entry = known.setdefault(resource, {"default": field["default"]})
            for operation in choices(field):
                sort = "read" if only_reads(operation) else "write"
                entry[sort] = " ".join(sorted({*entry.get(sort, "").split(), operation}))
    return facts


def versions_of(description):
    listed = description["version"]
    return listed if isinstance(listed, list) else [listed]


def table_of(descriptions):
    """Each type's facts, in order of version, with a row wherever they change."""
    versions = {}
    for description in descriptions:
        for version in versions_of(description):
            versions.setdefault(description["name"], {})[version] = facts_of(description, version)
    table = {}
    for name, by_version in sorted(versions.items()):
        last = None
        for version, facts in sorted(by_version.items()):
            if facts != last:
                table.setdefault(name, []).append({"since": version, **facts})
            last = facts
    return table


def fields_of(fields, chosen, keys=()):
    """Each parameter that can be shown, at any depth, with the keys that lead to it."""
    for field in fields:
        if field["name"] not in SELECTORS and shown(field, chosen):
            path = (*keys, field["name"])
            yield path, field
            if field.get("type") in ("collection", "fixedCollection", None):
                yield from fields_of(field.get("options") or field.get("values", []), chosen, path)


def is_free(field):
    """Whether it can hold a value that the node's own code doesn't list."""
    return field.get("type") in FREE_TYPES or "loadOptions" in str(field.get("typeOptions"))


def is_making(operation):
    return "".join(words_of(operation)[:1]) in MAKING and not has_word(operation, Sense.ALTERS)


def finding_keys(description, resource, operations):
    """The parameters by which some of a resource's operations find what they read or delete."""
    return {
        field["name"]
        for operation in operations
        for field in description["properties"]
        if is_free(field) and shown(field, {"resource": resource, "operation": operation})
        if field["name"] != "limit" and "propert" not in field["name"].lower()
    }


def generated_sink(path, field, resource, finding):
    """What n8n's own description of a parameter shows that it decides."""
    label = field.get("displayName", "").strip()
    if field.get("type") != "boolean" and NAMES_A_RECIPIENT.match(label):
        return SinkKind.RECIPIENT
    if len(path) > 1 or not is_free(field):
        return SinkKind.CONTENT
    if path[0] in finding:
        return SinkKind.RECORD
    named = NAMES_AN_ID.search(label)
    if named or field["type"] == "resourceLocator":
        noun = (named[1] or "" if named else label.rpartition(" ")[2]).lower()
        describing = {each for row in parameters() for each in row.ids_of} - {resource.lower()}
        return SinkKind.CONTENT if noun.removesuffix("s") in describing else SinkKind.RECORD
    return SinkKind.CONTENT


def operation_targets(description, resource, operation, siblings):
    """Each parameter of an operation that says what is changed or where, with its name and sink."""
    if is_making(operation):
        # What a list is asked for by is where a new record goes.
        finders = [each for each in siblings if each == "getAll"]
    else:
        finders = [each for each in siblings if each in ("get", "delete")]
        finders += [operation] if has_word(operation, Sense.DESTROYS) else []
    finding = finding_keys(description, resource, finders)
    chosen, found = {"resource": resource, "operation": operation}, {}
    for path, field in fields_of(description["properties"], chosen):
        if any(".".join(path[:end]) in found for end in range(len(path))):
            continue
        if field.get("type") == "resourceMapper" and not is_making(operation):
            found[f"{path[0]}.matchingColumns"] = "Column to match on", SinkKind.RECORD.name
        listed = listed_sink(description["name"], resource, operation, path)
        sink = listed[0] if listed else generated_sink(path, field, resource, finding)
        if sink.is_target and field.get("type") not in ("boolean", "notice", "hidden"):
            name = field.get("displayName", "").strip() or path[-1]
            found[".".join(path)] = name, sink.name
    return found


def acts_outside(kind):
    """Whether the operations of one of n8n's own nodes that don't only read change something."""
    return all(trait > Trait.ONLY_READS for trait in traits_of(kind))


def writing_operations(facts):
    """Each with its resource and that resource's operations. A node with none has an empty one."""
    listed = {} if "trigger" in facts else facts.get("operations", {"": {"write": ""}})
    for resource, entry in listed.items():
        siblings = f"{entry.get('read', '')} {entry.get('write', '')}".split()
        for operation in entry["write"].split(" ") if "write" in entry else ():
            yield resource, operation, siblings


def targets_of(descriptions):
    """For each type, in all its versions: the targets of each operation that changes something."""
    table = {}
    for description in sorted(descriptions, key=lambda each: (each["name"], versions_of(each))):
        kind = description["name"]
        for version in versions_of(description) if acts_outside(kind) else ():
            for resource, operation, siblings in writing_operations(facts_of(description, version)):
                found = operation_targets(description, resource, operation, siblings)
                table.setdefault(kind, {}).setdefault(f"{resource}:{operation}", {}).update(found)
    return {kind: compacted(operations) for kind, operations in table.items()}


def compacted(operations):
    rows = {
        name: [(key, *each) for key, each in found.items()] for name, found in operations.items()
    }
    distinct = sorted({row for listed in rows.values() for row in listed})
    places = {name: sorted(map(distinct.index, listed)) for name, listed in rows.items()}
    return {"parameters": distinct, "operations": places}


def labels_of(descriptions):
    """What the editor calls the fields of requests, code and calls, and those of queries."""
    table = {}
    for description in sorted(descriptions, key=lambda each: (each["name"], versions_of(each))):
        kind = description["name"]
        is_general = not traits_of(kind).isdisjoint((Trait.CALL, Trait.CODE, Trait.REQUEST))
        runs_queries = "executeQuery" in str(description["properties"])
        for path, field in fields_of(description["properties"], {}):
            name = ".".join(path)
            is_of_a_store = name == "updateKey" or (runs_queries and name in OF_QUERIES)
            if is_of_a_store or (is_general and LABELLED.fullmatch(name)):
                table.setdefault(kind, {})[name] = field["displayName"].strip()
    return table


def names_of(descriptions):
    """What the editor calls each type, where that isn't what its id spells."""
    newest = sorted(descriptions, key=lambda each: (each["name"], max(versions_of(each))))
    names = {each["name"]: each["displayName"].strip() for each in newest}
    return {kind: name for kind, name in names.items() if name != spelled_out(kind)}


def read_package(tarball):
    with tarfile.open(tarball) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
        descriptions = json.load(archive.extractfile("package/dist/types/nodes.json"))
    return manifest["name"], manifest["version"], descriptions


def rows_of(table):
    """JSON with a row for each type, so that a renewal can be reviewed."""
    rows = (f'"{kind}":{json.dumps(facts, separators=(",", ":"))}' for kind, facts in table.items())
    return "{\n" + ",\n".join(rows) + "\n}"


def main(tarballs):
    with tempfile.TemporaryDirectory() as folder:
        if not tarballs:
            command = ["npm", "pack", "--silent", "--ignore-scripts", *PACKAGES]
            subprocess.run(command, cwd=folder, check=True)
            tarballs = Path(folder).glob("*.tgz")
        packages = {name: rest for name, *rest in map(read_package, tarballs)}
    blocks = (
        f'"{name}":{{"version":"{version}","types":{rows_of(table_of(descriptions))}}}'
        for name, (version, descriptions) in sorted(packages.items())
    )
    TABLE.write_text("{" + ",\n".join(blocks) + "}\n", encoding="utf-8")
    TARGETS.write_text(rows_of(targets_of(packages[PACKAGES[0]][1])) + "\n", encoding="utf-8")
    everything = [each for _, descriptions in packages.values() for each in descriptions]
    NAMES.write_text(rows_of(names_of(everything)) + "\n", encoding="utf-8")
    LABELS.write_text(rows_of(labels_of(everything)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:])

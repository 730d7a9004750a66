"""Inputs of several shapes. Each takes a size and gives its files by name."""

import json


class Flow:
    def __init__(self, rng, title):
        self.rng, self.title = rng, title
        self.scopes = [
            {"id": "firm", "label": "firm: + owners", "processing": "any"},
            {"id": "desk", "label": "desk: clerks, leads", "in": "firm", "processing": "any"},
        ]
        self.parts, self.lines = [], []
        self.start = self.add("trigger", wait="PT2H")

    def add(self, kind, after=None, by="start", **fields):
        name = f"{kind}{len(self.parts)}"
        label = f"Handle case {self.rng.randrange(10**6)} today"
        self.parts.append({"id": name, "kind": kind, "label": label, "in": "desk"} | fields)
        if after:
            self.join(after, name, by)
        return name

    def join(self, tail, head, kind="data"):
        self.lines.append({"from": tail, "to": head, "kind": kind})

    def act(self, after, **fields):
        return self.add(
            "outside", self.add("code", after, op="do"), "data", label="Act: Allow", **fields
        )

    def fill(self, size):
        """Ordinary work, which passes: keeping notes, acting, and reviewed replies to strangers."""
        steps = [self.start]
        while len(self.parts) < size:
            step = self.add(
                "ai", self.rng.choice(steps[-6:]), op=self.rng.choice(["learn", "sort"])
            )
            job = self.rng.randrange(3)
            if job == 0:
                self.join(self.add("connector", untrusted=True), step)
                review = self.add("review", self.add("code", step, op="do"))
                self.add("outside", review, "data", label="Reply: Ask")
                continue
            self.add("context", step, "data")
            steps.append(step)
            if job == 1:
                self.act(step)
        return self

    def text(self, style, version="0.8"):
        def item(fields, indent):
            pairs = [
                f"{k}: {json.dumps(v) if k in ('label', 'untrusted') else v}"
                for k, v in fields.items()
            ]
            body = f"{{ {', '.join(pairs)} }}" if style == "flow" else f"\n{indent}  ".join(pairs)
            return f"{indent}- {body}"

        rows = [f'awml: "{version}"', f"title: {self.title}"]
        for key in ("scopes", "parts", "lines"):
            rows += [f"{key}:", *(item(fields, "  ") for fields in getattr(self, key))]
        placed = f"[{', '.join(part['id'] for part in self.parts)}]"
        rows += ["implementations:", "  live:", "    label: Live", "    blocks:"]
        return "\n".join(
            [*rows, item({"id": "host", "label": "Host", "parts": placed}, "      "), ""]
        )


def _relay(rng, number):
    flow = Flow(rng, f"Flow {number}")
    step = flow.add("code", flow.start, op="learn")
    flow.add("context", step, "data", label=f"Notes {number}")
    return flow, step


def _copy(flow, number):
    return flow.add("context", label=f"Notes {number}", ref=f"w{number}.yaml#context2")


def files(rng, count):
    for number in range(count):
        flow, step = _relay(rng, number)
        if number:
            flow.join(_copy(flow, rng.randrange(number)), step)
        yield flow.fill(40)


def findings(rng, count):
    """The same files, with a leak added to each."""
    for flow in list(files(rng, count)):
        step = flow.add("ai", flow.start, op="sort")
        flow.join(flow.add("connector", untrusted=True), step)
        flow.act(step)
        yield flow


def leak(rng, count):
    """One leak, through every file."""
    for number in range(count):
        flow, step = _relay(rng, number)
        flow.join(
            _copy(flow, number - 1) if number else flow.add("connector", untrusted=True), step
        )
        if number == count - 1:
            flow.act(step)
        yield flow.fill(40)


def parts(rng, count):
    yield Flow(rng, "Large").fill(count)


def chain(rng, count):
    flow = Flow(rng, "Chain")
    flow.parts[0]["untrusted"], last = True, flow.start
    for _ in range(count):
        last = flow.add("code", last)
    flow.act(last)
    yield flow


def dense(rng, count):
    """`count` lines, among few parts."""
    flow = Flow(rng, "Dense")
    steps = [flow.add("code", flow.start) for _ in range(2 * int(count**0.5))]
    for _ in range(count):
        flow.join(*rng.sample(steps, 2))
    flow.parts[0]["untrusted"] = True
    flow.act(steps[-1])
    yield flow


def nested(rng, count):
    flow = Flow(rng, "Nested")
    last = flow.start
    for depth in range(count):
        flow.scopes.append(
            {
                "id": f"s{depth}",
                "label": f"s: + p{depth}",
                "in": flow.scopes[-1]["id"],
                "processing": "any",
            }
        )
        step = flow.add("code", flow.start, **{"in": f"s{depth}"})
        if depth:
            flow.join(step, last)
        last = step
    yield flow


def sources(rng, count):
    """Each source reaches every later action."""
    flow = Flow(rng, "Sources")
    last = flow.start
    for number in range(count):
        last = flow.add("code", last)
        flow.join(flow.add("connector", untrusted=True), last)
        if number % 4 == 0:
            flow.act(last)
    yield flow


def mistakes(rng, count):
    """Every part has a mistake, and many lines a misspelt end."""
    flow = Flow(rng, "Mistakes").fill(count)
    for part in flow.parts:
        part |= rng.choice([{"in": "dsek"}, {"op": f"srot{rng.randrange(99)}"}, {"wiat": "PT1H"}])
    for line in flow.lines[::3]:
        line["to"] = line["to"][1] + line["to"][0] + line["to"][2:]
    yield flow


def forks(rng, count):
    flow = Flow(rng, "Forks")
    last = flow.start
    for number in range(count):
        fork = flow.add("fork", last)
        step = flow.add("code", fork)
        last = fork if number % 10 else step
    yield flow


def one_store(rng, count):
    """Every file feeds one context, and acts on it."""
    for number in range(count):
        flow = Flow(rng, f"Flow {number}")
        step = flow.add("code", flow.start, op="learn")
        notes = _copy(flow, 0) if number else flow.add("context", label="Notes 0")
        flow.join(flow.add("connector", untrusted=True), step)
        flow.join(step, notes)
        flow.join(notes, reader := flow.add("code", flow.start))
        flow.act(reader)
        yield flow


def disclosures(rng, count):
    """Each AI step is given more private data and more text than the last, and shows it."""
    flow = Flow(rng, "Disclosures")
    last = flow.start
    for _ in range(count):
        last = flow.add("ai", last)
        flow.join(flow.add("connector", untrusted=True), last)
        flow.add("surface", last, "data", **{"in": "firm"})
    yield flow


def typos(rng, count):
    """Every part has a mistake that has a sure fix."""
    flow = Flow(rng, "Typos").fill(count)
    for part in flow.parts:
        part["in"] = "dsek"
    yield flow


def ww_project(rng, count):
    """The text of a ww.yaml whose workflows have 25 steps each."""
    rows = ["handlers:", "  - name: test", "    argv: [make, test]", "workflows:"]
    for number in range(count):
        rows += [f"  - flow{number}: Workflow {number}.", "    steps:"]
        for step in range(25):
            if rng.random() < 0.2:
                rows += [f"      - name: step{step}", f"        argv: [make, part{step}]"]
            else:
                rows.append(f"      - step{step}: Handle case {rng.randrange(10**6)}.")
    return "\n".join(rows) + "\n"


def ww_file(rng, count):
    yield "ww.yaml", ww_project(rng, count)

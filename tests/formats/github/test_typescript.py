"""TypeScript is followed as the JavaScript that is left when its types are erased."""

import pytest

from tests.formats.github.workflows import ANSWER, CHECKOUT, MODEL, TOKEN, run, verdict, workflow

START = """
import { execSync } from "node:child_process";
const answer: string = process.env.ANSWER!;
"""
FILES = {
    "lib.ts": "export const same = <T,>(a: T): T => a; export interface Shape { a: string }",
    "esm.mts": "export default function same(a?: string) { return a }",
    "old.ts": "function same(a: string) { return a }\nexport = same;",
}


def judged(code, command="npx tsx main.ts"):
    step = run(command, {"ANSWER": ANSWER, "GH_TOKEN": TOKEN})
    return verdict(workflow(CHECKOUT, MODEL, step), FILES | {"main.ts": START + code})


@pytest.mark.parametrize(
    "code",
    [
        "execSync(<string>(TEXT as unknown satisfies unknown)!)",
        "function go<T>(a: T) { execSync(a) }\ngo<string>(TEXT)",
        "function go(this: void, a: string): void;\n"
        "function go(this: void, a: string, b = 'ls') { execSync(a) }\ngo(TEXT)",
        "const go = (a?: number, ...rest: string[]): void => execSync(rest[0]); go(1, TEXT)",
        "function go({ a }: { a: string } = { a: TEXT }) { execSync(a) }\ngo()",
        "class A { constructor(private readonly a: string) {} go() { execSync(this.a) } }\n"
        "new A(TEXT).go()",
        "abstract class A<T> { abstract a: T; abstract b(): T; go() { execSync(this.a) } }\n"
        "class B extends A<string> implements C { public a: string = TEXT }\nnew B().go()",
        "class A implements C { private static a = TEXT }\nexecSync(A.a)",
        "enum E { A, B, C = 'c' }\nexecSync(E.B === 1 && E.C === 'c' ? TEXT : answer)",
        "import { same, type Shape } from './lib.js'; execSync(same(TEXT))",
        "import same from './esm.mjs'; execSync(same(TEXT))",
        "import same = require('./old'); execSync(same(TEXT))",
        "import type { A } from './gone'; export type { B } from './gone'; type C = A;\n"
        "declare const d: C; export interface E { a: A }\nexecSync(TEXT)",
    ],
)
def test_only_the_value_that_arrives_counts(code):
    assert judged(code.replace("TEXT", "answer")) == "steered"
    assert judged(code.replace("TEXT", "'ls'")) == "safe"


@pytest.mark.parametrize(
    "command",
    ["ts-node main", "bun main.ts", "bun run main.ts", "deno run -A main.ts", "node main.ts"],
)
def test_each_runner_starts_the_file(command):
    assert judged("execSync(answer as string)", command) == "steered"


@pytest.mark.parametrize(
    "code",
    [
        "namespace N { export const a = 1 }",
        "class A { @logged go() {} }",
        "Bun.spawn(['ls'])",
        "import { spawn } from 'bun'",
        "Deno.env.get('A')",
        "const a: = 1",
    ],
)
def test_what_has_no_rule_is_unjudged(code):
    assert judged(code) == "unjudged"

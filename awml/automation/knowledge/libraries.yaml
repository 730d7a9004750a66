# Built-ins and common modules, by whole name. `.name` is a method, whose receiver counts as its
# first argument. `module.*` is the rest of a module, and `{a, b}` stands for each in turn.
# Whatever isn't here passes on all that it is given, and is shown to the script's host.

# Tests and numbers

- does: no-text
  gives_text: false
  javascript: >-
    console.{error, warn, trace, time, timeEnd, group, groupEnd, assert} isNaN Number.isNaN
    Array.isArray Date Date.{now, parse} process.{uptime, hrtime} clearTimeout clearInterval
    Bun.sleep crypto.{randomUUID, randomBytes, randomInt} Buffer.{byteLength, isBuffer}
    {fs, fs.promises, fs/promises}.{exists, stat, lstat, access, mkdir, chmod}{, Sync}
    .{getTime, toISOString, toFixed, localeCompare, setEncoding, setTimeout, destroy, kill, abort,
    isFile, isDirectory, getDate, setDate, toTimeString, toLocaleTimeString, toLocaleDateString}
  python: >-
    isinstance issubclass hasattr callable id hash range logging.* warnings.* time.{time, sleep,
    monotonic, perf_counter} uuid.{uuid1, uuid4} datetime.datetime.{now, utcnow} traceback.print_exc
    os.{makedirs, mkdir, chmod, getpid} os.path.{exists, isfile, isdir, getsize}
    dotenv.load_dotenv random.{random, randint, uniform}
    .{debug, info, warning, error, exception, critical, setLevel, addHandler, setFormatter}
    .{exists, is_file, is_dir, mkdir, raise_for_status, flush, close, isalpha, isalnum,
    isspace, isupper, islower, count, hexdigest, total_seconds, getcode, issubset, issuperset}
  example: [Array.isArray(text), "isinstance(text, str)"]
- does: number
  gives_text: false
  javascript: Number Number.{parseInt, parseFloat} parseInt parseFloat BigInt Math.*
  python: int float round abs math.*
  example: [parseInt(text), int(text)]
- does: length
  gives_text: false
  python: len
  example: len(text)
- does: truth
  gives_text: false
  javascript: Boolean
  python: bool
  example: [Boolean(text), bool(text)]
- does: is-number
  gives_text: false
  javascript: Number.{isInteger, isSafeInteger, isFinite}
  python: .{isdigit, isdecimal, isnumeric}
  example: [Number.isInteger(text), text.isdigit()]
- does: contains
  gives_text: false
  javascript: .{includes, has, hasOwnProperty} Object.hasOwn
  example: "['a'].includes(text)"
- does: index
  gives_text: false
  javascript: .{indexOf, lastIndexOf}
  python: .{index, rindex, rfind}
  example: ["text.indexOf('a')", "text.index('a')"]
- does: starts
  gives_text: false
  javascript: .startsWith
  python: .startswith
  example: ["text.startsWith('a')", "text.startswith('a')"]
- does: ends
  gives_text: false
  javascript: .endsWith
  python: .endswith
  example: ["text.endsWith('a')", "text.endswith('a')"]
- does: test  # Whether a pattern matches.
  gives_text: false
  javascript: .test
  example: /a/.test(text)
- does: some
  gives_text: false
  javascript: .{some, every, findIndex, findLastIndex}
  python: any all
  example: ["[text].some(each => each)", "any([text])"]

# Text

- does: transform  # Its result is made of its arguments, and it changes nothing else.
  javascript: >-
    {encode, decode}URI{, Component} btoa atob Array Array.of Buffer.{from, concat} String.{raw, fromCharCode}
    {, Type, Range, Syntax}Error URLSearchParams TextDecoder TextEncoder AbortController
    AbortSignal.timeout setTimeout setInterval setImmediate queueMicrotask process.{nextTick, on}
    Object.{fromEntries, create, groupBy} Promise.allSettled util.{format, inspect} path.* os.* url.*
    querystring.* crypto.* {js-yaml, yaml}.* zod.* {fs, fs.promises, fs/promises}.readdir{, Sync}
    .{replace, replaceAll, substring, substr, charAt, charCodeAt, padStart, padEnd, repeat,
    normalize, trimStart, trimEnd, reduce, reduceRight, toLocaleString, flat, decode, then, catch,
    finally}
  python: >-
    repr re.{sub, subn, split, escape}
    textwrap.* string.* base64.* html.* shlex.{quote, join} urllib.parse.* datetime.* time.* random.*
    itertools.* collections.* functools.* operator.* difflib.* hashlib.* unicodedata.* fnmatch.*
    glob.* asyncio.{sleep, gather} os.path.* os.{listdir, walk} typing.* enum.* abc.* dataclasses.* pydantic.* traceback.*
    yaml.{safe_load, safe_dump, dump} tomllib.* ast.literal_eval jinja2.* shutil.which argparse.*
    {ipaddress, statistics, decimal, fractions, binascii, hmac, zlib, calendar, zoneinfo, mimetypes,
    keyword, posixpath, reprlib, email.utils, urllib.error, requests.exceptions}.*
    ast.{parse, walk, dump, unparse} pprint.pformat json.{JSONDecoder, JSONDecodeError} .raw_decode
    requests.{HTTPError, ConnectionError, RequestException, Timeout}
    httpx.{HTTPError, HTTPStatusError, RequestError} subprocess.{CalledProcessError, TimeoutExpired}
    .{replace, format, format_map, lstrip, rstrip, removeprefix, removesuffix, title, capitalize,
    ljust, rjust, center, zfill, partition, rpartition, rsplit, sub, group, groups, groupdict,
    isoformat, strftime, substitute, safe_substitute, with_suffix, with_name, relative_to, glob,
    rglob, iterdir, model_dump, model_dump_json, find, most_common}
  example: ["text.replace('a', 'b')", "text.replace('a', 'b')"]
- does: parse-url  # A transform whose result has the address's parts as members.
  javascript: URL url.{URL, parse}
  example: new URL(text).pathname
- does: join-url
  python: urllib.parse.urljoin
  example: urllib.parse.urljoin('https://example.com', text)
- does: keep  # It gives its first argument.
  javascript: Promise.{resolve, all} Object.{freeze, seal} structuredClone util.promisify
  python: >-
    asyncio.{run, create_task, ensure_future, wait_for} copy.{copy, deepcopy} staticmethod classmethod
    property dataclasses.asdict contextlib.{contextmanager, asynccontextmanager, closing}
    functools.{cache, cached_property, wraps(), lru_cache()} dataclasses.dataclass() abc.abstractmethod
    .{resolve, absolute, expanduser, copy}
  example: [Object.freeze(text), copy.copy(text)]
- does: content  # It gives the text of its first argument, or all that a stream holds.
  javascript: String url.fileURLToPath .{toString, valueOf, text, json}
  python: str os.fspath os.path.{abspath, realpath, normpath} .{read, json, encode, decode, as_posix}
  example: [String(text), str(text)]
- does: trim
  javascript: .trim
  python: .strip textwrap.dedent
  example: [text.trim(), text.strip()]
- does: lower
  javascript: .{toLowerCase, toLocaleLowerCase}
  python: .{lower, casefold}
  example: [text.toLowerCase(), text.lower()]
- does: upper
  javascript: .{toUpperCase, toLocaleUpperCase}
  python: .upper
  example: [text.toUpperCase(), text.upper()]
- does: stringify
  javascript: JSON.stringify
  python: json.dumps
  example: ["JSON.stringify({text})", "json.dumps([text])"]
- does: parse
  javascript: JSON.parse
  python: json.{loads, load}
  example: [JSON.parse(text).a, "json.loads(text)['a']"]
- does: join
  javascript: .join
  python: .join
  example: ["['a', text].join(' ')", "' '.join(['a', text])"]
- does: split
  javascript: .split
  python: .{split, splitlines, readlines} shlex.split
  example: ["text.split(',')", "text.split(',')"]
- does: path
  javascript: path.{join, resolve} process.cwd
  python: os.path.join os.getcwd pathlib.{Path, PurePath, Path.cwd} .joinpath
  example: ["path.join('a', text)", "os.path.join('a', text)"]
- does: parent
  javascript: path.dirname
  python: os.path.dirname
  example: [path.dirname(text), os.path.dirname(text)]
- does: pattern
  javascript: RegExp
  python: re.compile
  example: [RegExp(text), re.compile(text)]
- does: match  # What a pattern matches. The text comes first.
  javascript: .{match, matchAll}
  example: text.match(/.+/)
- does: search  # The same, with the pattern first.
  javascript: .exec
  python: "{re, }.{search, match, findall, finditer}"
  example: [/.+/.exec(text), "re.search('.+', text)"]
- does: full-match
  python: "{re, }.fullmatch"
  example: re.fullmatch('.+', text)

# Lists and objects

- does: copy  # A new list, with no items but those of its first argument.
  javascript: Set Map Array.from .{slice, toSorted, toReversed}
  python: list tuple set frozenset sorted reversed iter .difference
  example: ["[text].slice(0)", "sorted([text])"]
- does: concat
  javascript: .concat
  python: .union
  example: ["[].concat(text)", "set().union([text])"]
- does: intersect
  python: .intersection
  example: "{text}.intersection([text])"
- does: record
  python: dict types.SimpleNamespace
  example: dict(a=text)['a']
- does: item
  javascript: .{pop, shift, at, next} Promise.{race, any}
  python: next min max random.choice .{pop, popleft, readline}
  example: ["[text].pop()", "[text].pop()"]
- does: keys
  javascript: Object.keys .keys
  python: .keys
  example: ["Object.keys({[text]: 1})", "{text: 1}.keys()"]
- does: values
  javascript: Object.values .values
  python: .values
  example: ["Object.values({text})", "{'a': text}.values()"]
- does: entries
  javascript: Object.entries .entries
  python: enumerate .items
  example: ["Object.entries({text})", "enumerate([text])"]
- does: look-up
  javascript: .get Reflect.get
  python: getattr .get
  example: ["new Map([['a', text]]).get('a')", "{}.get('a', text)"]
- does: store
  javascript: .set Reflect.set Object.defineProperty
  python: setattr .{setdefault, add_header}
  example: ["new Map().set('a', text)", "{}.setdefault('a', text)"]
- does: add
  javascript: .{push, unshift, add, append, splice, fill}
  python: .{append, appendleft, add, insert, put}
  example: ["new Set().add(text)", "(held := [], held.append(text))[0]"]
- does: extend
  javascript: Object.assign
  python: .{extend, update}
  example: ["Object.assign({}, {text})", "(held := [], held.extend([text]))[0]"]
- does: reorder  # It moves or removes items.
  javascript: .{sort, reverse, delete, clear}
  python: .{sort, reverse, remove, discard, clear}
  example: ["[text].sort()", "(held := [text], held.sort())[0]"]

# Functions that call functions

- does: map
  javascript: .{map, flatMap, forEach}
  python: map
  example: ["['a'].map(each => each + text)", "map(str, [text])"]
- does: filter
  javascript: .filter
  python: filter
  example: ["[text].filter(each => each)", "filter(None, [text])"]
- does: find
  javascript: .{find, findLast}
  example: "[text].find(each => each)"
- does: promise
  javascript: Promise
  example: new Promise(resolve => resolve(text))
- does: call
  javascript: .call
  python: asyncio.to_thread concurrent.futures.ThreadPoolExecutor().submit
  example: ["(each => each).call(null, text)", "asyncio.to_thread(lambda each: each, text)"]
- does: apply
  javascript: .apply
  example: (each => each).apply(null, [text])
- does: bind
  javascript: .bind
  python: functools.partial
  example: ["(each => each).bind(null, text)()", "functools.partial(lambda each: each, text)()"]
- does: listen
  javascript: .{on, once}
  example: new Promise(resolve => child_process.spawn('echo', [text]).stdout.on('data', resolve))

# The process

- does: environment
  javascript: process.env Bun.env
  python: os.environ
  example: [process.env.TEXT, "os.environ['TEXT']"]
- does: variable
  python: os.getenv
  example: os.getenv('TEXT')
- does: arguments
  javascript: process.argv Bun.argv
  python: sys.argv
  example: ["process.argv[2]", "sys.argv[1]"]
- does: interpreter  # The path of the program that runs the script.
  gives_text: false
  javascript: process.execPath
  python: sys.executable
  example: [process.execPath, sys.executable]
- does: options  # It reads the command line, and may hand it to a function.
  javascript: util.parseArgs minimist.* yargs.* commander.*
  python: argparse.ArgumentParser().{parse_args, parse_known_args} click.* typer.* fire.*
  example: [util.parseArgs(), argparse.ArgumentParser().parse_args().a]
- does: declare-option
  python: "{argparse.ArgumentParser(), }.{add_argument, set_defaults}"
  example: argparse.ArgumentParser().add_argument('--a', default=text)
- does: stdin
  javascript: process.stdin
  python: sys.stdin input
  example: [process.stdin, sys.stdin.read()]
- does: stdout
  gives_text: false
  javascript: process.stdout
  python: sys.stdout
  example: [process.stdout.write(text), sys.stdout.write(text)]
- does: stderr
  gives_text: false
  javascript: process.stderr
  python: sys.stderr
  example: [process.stderr.write(text), sys.stderr.write(text)]
- does: print
  gives_text: false
  javascript: console.{log, info, debug, dir, table}
  python: print pprint.pprint click.echo typer.echo
  example: [console.log(text), print(text)]
- does: exit
  gives_text: false
  javascript: process.exit
  python: sys.exit os._exit exit quit
  example: [text && process.exit(1), text and sys.exit(1)]

# Files

- does: change-folder
  gives_text: false
  javascript: process.chdir
  python: os.chdir
  example: [process.chdir('a'), os.chdir('a')]
- does: read
  javascript: >-
    {fs, fs.promises, fs/promises, fs-extra}.{readFile, readFileSync, createReadStream}
    Bun.file Deno.{readTextFile, readTextFileSync}
  python: .{read_text, read_bytes}
  example: [fs.readFileSync('text.txt'), pathlib.Path('text.txt').read_text()]
- does: write
  gives_text: false
  javascript: >-
    {fs, fs.promises, fs/promises, fs-extra}.writeFile{, Sync} fs-extra.outputFile{, Sync}
    Bun.write Deno.writeTextFile{, Sync}
  python: .{write_text, write_bytes}
  example: ["fs.writeFileSync('a', text)", pathlib.Path('a').write_text(text)]
- does: append
  gives_text: false
  javascript: "{fs, fs.promises, fs/promises, fs-extra}.appendFile{, Sync}"
  example: fs.appendFileSync('a', text)
- does: copy-file
  gives_text: false
  javascript: "{fs, fs.promises, fs/promises, fs-extra}.{copyFile, rename, cp}{, Sync}"
  python: shutil.{copy, copy2, copyfile, move} os.{rename, replace}
  example: ["fs.copyFileSync('text.txt', 'a')", "shutil.copy('text.txt', 'a')"]
- does: rename  # It gives its arguments back, since other things than paths have this method.
  python: .rename
  example: pathlib.Path(text).rename('a')
- does: remove-file
  gives_text: false
  javascript: "{fs, fs.promises, fs/promises, fs-extra}.{unlink, rm}{, Sync}"
  python: os.{remove, unlink} shutil.rmtree .unlink
  example: [fs.unlinkSync(text), os.remove(text)]
- does: open
  python: open {io, codecs, aiofiles}.open .open
  example: open('text.txt').read()
- does: open-to-write
  gives_text: false
  javascript: fs.createWriteStream
  example: fs.createWriteStream('a').write(text)
- does: temporary
  gives_text: false
  javascript: os.tmpdir {fs, fs.promises, fs/promises}.mkdtemp{, Sync}
  python: tempfile.{NamedTemporaryFile, TemporaryDirectory, mkdtemp, gettempdir}
  example: [os.tmpdir(), tempfile.NamedTemporaryFile().write(text)]
- does: send  # It writes to a stream.
  javascript: .{write, end}
  python: .{write, writelines, communicate}
  example:
    - child_process.spawn('cat').stdin.end(text)
    - subprocess.Popen(['cat']).communicate(text)[0]
- does: dump
  gives_text: false
  python: json.dump
  example: json.dump(text, open('a', 'w'))

# Programs

- does: run
  javascript: child_process.{spawn, spawnSync, execFile} cross-spawn{, .spawn, .sync}
  python: subprocess.{run, call, Popen} asyncio.create_subprocess_exec
  example: ["child_process.spawnSync('echo', [text]).stdout", "subprocess.run(['echo', text]).stdout"]
- does: run-or-throw
  javascript: child_process.execFileSync execa.{execa, execaSync}
  python: subprocess.{check_call, check_output}
  example: ["child_process.execFileSync('echo', [text])", "subprocess.check_output(['echo', text])"]
- does: shell
  javascript: child_process.exec shelljs.exec
  python: >-
    os.{system, popen} subprocess.{getoutput, getstatusoutput} asyncio.create_subprocess_shell
    pexpect.{run, spawn}
  example: ["child_process.exec('echo $TEXT')", "subprocess.getoutput('echo $TEXT')"]
- does: shell-or-throw
  javascript: child_process.execSync execa.{execaCommand, execaCommandSync}
  example: child_process.execSync('echo $TEXT')

# HTTP

- does: client  # It gives an object, or a decorator, that has rows of its own.
  javascript: axios.create module.createRequire
  python: >-
    requests.{Session, session} httpx.{Client, AsyncClient} aiohttp.ClientSession
    argparse.ArgumentParser functools.{wraps, lru_cache} dataclasses.dataclass
  example: ["axios.create({text})", httpx.Client(auth=text)]
- does: prepare
  python: urllib.request.Request
  example: urllib.request.Request('https://example.com', text)
- does: request
  javascript: fetch node-fetch cross-fetch undici.fetch
  python: >-
    {requests, requests.Session(), requests.session(), httpx, httpx.Client(), httpx.AsyncClient(),
    aiohttp.ClientSession()}.{get, head, post, put, patch, delete, request, stream}
  example: ["fetch('https://example.com', {body: text})", "requests.post('https://example.com', text)"]
- does: request-or-throw
  javascript: axios got ky {axios, axios.create(), got, ky}.{get, head, post, put, patch, delete, request}
  python: urllib.request.urlopen
  example: ["axios.post('https://example.com', text)", "urllib.request.urlopen('https://example.com', text)"]
- does: connect  # The request's body is written to the result.
  javascript: "{http, https}.{request, get}"
  example: https.request('https://example.com').end(text)

# Code

- does: evaluate
  javascript: eval Function vm.{Script, runInContext, runInNewContext, runInThisContext, compileFunction}
  python: eval exec pickle.{load, loads} yaml.unsafe_load
  example: [eval(text), eval(text)]
- does: import
  javascript: require import module.createRequire()
  python: __import__ importlib.import_module
  example: [require('path').join(text), "__import__('json').dumps(text)"]
- does: search-path
  gives_text: false
  python: sys.path.{insert, append}
  example: sys.path.append('tools')
- does: reflect  # It reaches variables or code in a way that isn't followed.
  python: >-
    fileinput.{input, FileInput} globals locals runpy.* importlib.util.spec_from_file_location os.path.expandvars
    os.{execv, execvp, execlp}
  example: globals()['text']

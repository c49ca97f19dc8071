"""What version 1.0 released. A name may be added to these lists, and never taken from them."""

import inspect
import json
import re

import pytest

from clients import command, connect
from slicegrep import focused_read

FLAGS = """
    --after-context --before-context --boundary --budget --cache-clear --cache-info --case-sensitive --color
    --completions --context --explain --fetch-model --files-with-matches --fixed-strings --follow --glob --help
    --hook --ignore-case --index --json --line-number --man --mcp --no-cache --no-dedupe --no-ignore --objective
    --outline --page --path --recursive --root --type --version --word-regexp -A -B -C -F -V -g -h -i -l -n -r -s -t
    -w
""".split()
REPORT_KEYS = """
    query matched chunks files outline next_page follow_up negative_evidence notes total_tokens budget
    files_searched files_matched total_matches skipped deduped omitted omitted_tokens coverage withheld warnings
""".split()
CHUNK_KEYS = """
    file line_start line_end code symbol signature patterns matches score rank_reason hash tokens exact line_cut
    copies explanation
""".split()
OMITTED_KEYS = """
    file line_start line_end tokens score reason why
""".split()
KEYWORDS = """
    path pattern paths page outline files_only before after budget boundary objective recursive dedupe semantic
    explain case_sensitive fixed_strings whole_word globs types line_numbers no_ignore follow cache
""".split()
SEARCH_ARGUMENTS = """
    after before boundary budget case_sensitive dedupe explain files_only fixed_strings follow globs line_numbers
    no_ignore objective page path paths pattern recursive semantic types whole_word
""".split()
OUTLINE_ARGUMENTS = """
    budget globs path paths pattern
""".split()


def test_flags():
    assert set(FLAGS) <= set(re.findall(r"--?[\w-]+", command("--help")))


def test_json_keys():
    report = json.loads(command(".", "checkout", "--json", "--budget", "150"))
    assert set(REPORT_KEYS) <= report.keys()
    assert set(CHUNK_KEYS) <= report["chunks"][0].keys()
    assert set(OMITTED_KEYS) <= report["omitted"][0].keys()


def test_python_keywords():
    assert set(KEYWORDS) <= inspect.signature(focused_read).parameters.keys()


@pytest.mark.anyio
async def test_mcp_arguments():
    async with connect() as client:
        for tool, released in [("focused_read", SEARCH_ARGUMENTS), ("outline", OUTLINE_ARGUMENTS)]:
            refusal = await client.call_tool(tool, {"path": ".", "no_such_argument": 1})
            assert set(released) <= set(re.findall(r"\w+", refusal.content[0].text.split("; use ")[1]))

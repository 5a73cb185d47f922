"""`groundrules lsp` under a real client. `GROUNDRULES` names the binary, if it is not the debug build."""

import os
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
import pytest_lsp
from lsprotocol import types as lsp

BINARY = os.environ.get("GROUNDRULES", Path(__file__).parents[2] / "target/debug/groundrules")
TERMS = "// Sources that nothing may come from.\ninput embargoed(source: text).\n"


@pytest_lsp.fixture(
    params=["neovim", "visual-studio-code"], config=pytest_lsp.ClientServerConfig([str(BINARY), "lsp"])
)
async def client(request, lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities(request.param)
    await lsp_client.initialize_session(lsp.InitializeParams(capabilities=capabilities))
    yield
    await lsp_client.shutdown_session()


class Editor:
    """Has one file open. A `‸` in its text marks the cursor."""

    def __init__(self, client, path):
        self.client, self.path, self.version = client, path, 0
        self.document = lsp.TextDocumentIdentifier(path.as_uri())

    async def type(self, marked):
        before, text, uri = marked.split("‸")[0], marked.replace("‸", ""), self.document.uri
        column = len(before.rsplit("\n", 1)[-1].encode("utf-16-le")) // 2
        self.cursor = {"text_document": self.document, "position": lsp.Position(before.count("\n"), column)}
        self.version += 1
        if self.version == 1:
            item = lsp.TextDocumentItem(uri, "groundrules", 1, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
        else:
            changed = lsp.VersionedTextDocumentIdentifier(self.version, uri)
            changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(changed, changes))
        await self.client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        return list(self.client.diagnostics[uri])

    async def hover(self, marked):
        await self.type(marked)
        found = await self.client.text_document_hover_async(lsp.HoverParams(**self.cursor))
        return found and found.contents.value

    async def definition(self, marked):
        await self.type(marked)
        found = await self.client.text_document_definition_async(lsp.DefinitionParams(**self.cursor))
        return Path(unquote(urlparse(found.uri).path)), found.range.start

    async def completions(self, marked):
        await self.type(marked)
        items = await self.client.text_document_completion_async(lsp.CompletionParams(**self.cursor))
        return [item.label for item in items]

    async def formatted(self, text):
        await self.type(text)
        options = lsp.DocumentFormattingParams(self.document, lsp.FormattingOptions(4, True))
        return await self.client.text_document_formatting_async(options)


@pytest.fixture
def editor(client, tmp_path):
    folder = tmp_path / "Verträge 2026"
    folder.mkdir()
    (folder / "terms.dl").write_text(TERMS)
    return Editor(client, folder / "policy.dl")


async def test_errors_and_lints_follow_the_typing(editor):
    [error] = await editor.type('use std.grounded.\r\nrefuse(C, "😀") :- clam{id: C}.')
    assert (error.code, error.severity) == ("unknown_relation", lsp.DiagnosticSeverity.Error)
    assert error.range == lsp.Range(lsp.Position(1, 19), lsp.Position(1, 23))
    assert "did you mean `claim`?" in error.message
    [warning] = await editor.type('use std.grounded.\nrefuse(C, "x") :- claim{id: C, value: Value}.')
    assert (warning.code, warning.severity) == ("used_once", lsp.DiagnosticSeverity.Warning)
    assert await editor.type("use std.grounded.") == []


async def test_an_error_in_a_used_file_is_told_until_that_is_saved_mended(editor):
    terms = editor.path.with_name("terms.dl")
    terms.write_text("input broken(")
    [error] = await editor.type('use "terms.dl".')
    assert "terms.dl:1" in error.message
    terms.write_text(TERMS)
    editor.client.text_document_did_save(lsp.DidSaveTextDocumentParams(editor.document))
    await editor.client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    assert not editor.client.diagnostics[editor.document.uri]


async def test_the_tables_of_the_project_answer_a_warning(editor):
    rules = (
        'use std.grounded. refuse(C, "big") :- claim{id: C, property: "cap", value: V}, number(V, N), N > 5.'
    )
    assert [warning.code for warning in await editor.type(rules)] == ["fails_open"]
    editor.path.write_text(rules)
    editor.path.with_name("value_type.csv").write_text("property,type\ncap,number\n")
    editor.path.with_name("groundrules.toml").write_text("rules = 'policy.dl'\nfacts = ['value_type.csv']")
    assert await editor.type(rules) == []


async def test_hover_shows_a_declaration_and_its_comment_even_in_a_broken_rule(editor):
    shown = await editor.hover('use "terms.dl".\np("😀") :- embar‸goed(')
    assert "input embargoed(source: text)" in shown
    assert "Sources that nothing may come from." in shown
    assert "A claim is grounded if" in await editor.hover("use std.grounded. p :- ‸grounded(_).")
    assert "attempt: int" in await editor.hover("p :- request{att‸empt: 1}.")
    assert await editor.hover('p("cla‸im").') is None
    assert await editor.hover("p. // cla‸im") is None


async def test_a_definition_is_found_here_in_a_used_file_and_in_a_pack(editor):
    assert await editor.definition("p‸(1).\nrelation p(x: int).") == (editor.path, lsp.Position(1, 9))
    terms = editor.path.with_name("terms.dl")
    assert await editor.definition('use "terms.dl". embargoed‸("a").') == (terms, lsp.Position(1, 6))
    assert await editor.definition('use "ter‸ms.dl".') == (terms, lsp.Position(0, 0))
    pack, start = await editor.definition('use std.grounded. per‸mits("*", "*").')
    assert pack.read_text().splitlines()[start.line][start.character :].startswith("permits(kind")
    builtins, _ = await editor.definition("p :- cl‸aim{}.")
    assert await Editor(editor.client, builtins).type(builtins.read_text()) == []


async def test_relations_and_columns_are_completed(editor):
    names = await editor.completions('use "terms.dl".\np(C) :- emb‸')
    assert {"embargoed", "claim", "starts_with", "add_months"} <= set(names)
    assert "permits" not in names
    assert await editor.completions("p(S) :- source{id: S, ‸") == ["revision", "kind"]
    assert "claim" in await editor.completions("p :- count { C : q(C), ‸")
    assert await editor.completions("p. // ‸") == []


async def test_formatting_replaces_an_untidy_text_and_leaves_any_other(editor):
    [edit] = await editor.formatted("p( 1 ).\r\np(2) .")
    assert (edit.new_text, edit.range.end) == ("p(1).\r\np(2).\r\n", lsp.Position(1, 6))
    assert not await editor.formatted("p(1).\n")
    assert await editor.formatted("p(") is None

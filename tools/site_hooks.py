"""MkDocs hooks: the README is the site's home page, and orders its other pages."""

import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")


def on_config(config: Any) -> None:
    listed = re.findall(r"(?m)^\|.*", README)
    ordered = re.findall(r"\(docs/([\w-]+\.md)", "\n".join(listed))
    others = sorted(page.name for page in ROOT.glob("docs/*.md"))
    config.nav = [{"Home": "index.md"}, *dict.fromkeys([*ordered, *others])]


def on_files(files: Any, config: Any) -> None:
    files.append(File.generated(config, "index.md", content=README))


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    """Point the README's links into the site. A link to any other file becomes plain text."""
    if page.file.src_uri != "index.md":
        markdown = markdown.replace("](../README.md", "](index.md")
        return re.sub(r"!?\[([^\]]*)\]\(\.\./[^)]*\)", r"\1", markdown)
    markdown = re.sub(r"!?\[([^\]]*)\]\((?!docs/|#|http)[^)]*\)", r"\1", markdown)
    return re.sub(r'(\]\(|src=")docs/', r"\1", markdown)

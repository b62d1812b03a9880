"""Checks that each link of the manual leads to a file and a heading, and that the manual stays short."""
import re
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
MANUAL = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
MOST_WORDS = 18_000


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def main() -> int:
    faults = []
    linked = set()
    for page in [*MANUAL, CHECKOUT / "CHANGELOG.md", CHECKOUT / "bench/README.md"]:
        for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(page)):
            path, _, anchor = link.partition("#")
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                faults.append(f"{page}: the link {link} leads nowhere")
            if page == MANUAL[0]:
                linked.add(target)
    faults += [f"{page}: the README does not list it" for page in MANUAL[1:] if page not in linked]
    words = sum(len(page.read_text("utf-8").split()) for page in MANUAL)
    if words > MOST_WORDS:
        faults.append(f"the manual has {words} words, and may have {MOST_WORDS}")
    print("\n".join(faults) or f"{len(MANUAL)} pages, {words} words")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

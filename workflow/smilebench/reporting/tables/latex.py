"""Tables as LaTeX fragments. The output is ASCII, so it compiles under any input and font encoding."""

import re
import unicodedata

from smilebench.reporting.text import Footnotes, Table, Text, one_line, sentence

_COLUMNS_IN_HALF_A_PAGE = 5  # a table with more spans both columns of a two-column page
_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi "
    "ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi "
    "ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega"
)
_OPERATORS = (
    "±pm ×times ÷div ·cdot ≤leq ≥geq ≠neq ≈approx ∞infty ∈in →rightarrow ←leftarrow √surd ∑Sigma ‖Vert "
    "ℓell ∇nabla ∂partial †dagger ‡ddagger •bullet ◦circ"
)
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi …dots"
_REPLACEMENTS = {
    **{entry[0]: f"${{\\{entry[1:]}}}$" for entry in f"{_GREEK} {_OPERATORS}".split()},
    **{entry[0]: f"\\{entry[1:]}{{}}" for entry in _LETTERS.split()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{letter: f"\\{letter}" for letter in "#%&_{}"},
    "$": r"{\char36}",  # \$ would draw on a font that a basic installation has only as a bitmap
    # After the \\ that ends a row, these would be read as its options.
    **{letter: f"{{{letter}}}" for letter in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    '"': r"\texttt{\char34}",
    "−": "$-$",
    "⁄": "/",
    "°": r"$^\circ$",
    "–": "{--}",
    "—": "{---}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
_LIGATURE = re.compile(r"(?<=([-',]))(?=\1)")


def escape_latex(text: str) -> str:
    """`text` as LaTeX that prints it."""
    pieces = _LIGATURE.split(unicodedata.normalize("NFC", one_line(text)))[::2]
    return "{}".join("".join(map(_escape_character, piece)) for piece in pieces)


def _escape_character(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if character.isascii():
        return character
    parts = unicodedata.normalize("NFKD", character)
    if len(parts) == 2 and parts[0].isascii() and parts[0].isalpha() and parts[1] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1]]}{{{parts[0]}}}"
    if parts != character:
        plain = "".join(_escape_character(part) for part in parts if not unicodedata.combining(part))
        script = _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
        return f"{script}{{{plain}}}" if script else plain
    # pdflatex has no glyph for it; the code point at least keeps two names apart.
    return f"{{[U+{ord(character):04X}]}}"


def to_latex(table: Table, label: str, with_footnotes: bool = True) -> str:
    """The table as a LaTeX float. Without footnotes, each warning still keeps its first sentence."""
    footnotes = Footnotes()

    def lines(rows: list[list[Text]]) -> list[str]:
        """Each row, with its qualifiers on a line below so that they do not widen the columns."""
        written = []
        for row in rows:
            texts = [_entry(entry, footnotes, with_footnotes) for entry in row]
            if table.widths:  # without the array package, \raggedright takes over the \\ that ends a row
                written.append(" & ".join(rf"\raggedright {text}" for text in texts) + r" \tabularnewline")
                continue
            written.append(" & ".join(texts) + r" \\")
            if any(entry.detail for entry in row):
                details = (f"{{\\scriptsize {entry.detail}}}" if entry.detail else "" for entry in row)
                written[-1] += "[-2pt]"
                written.append(" & ".join(details) + r" \\")
        return written

    body = [*lines([table.header]), r"\midrule", *lines(table.rows)]
    if table.footer:
        body += [r"\midrule", *lines(table.footer)]
    columns = "".join(f"p{{{share}\\linewidth}}" for share in table.widths) or "c" * (len(table.header) - 1)
    notes = [escape_latex(table.key)] if table.key else []
    for text, mark in footnotes.mark_by_text.items():
        notes.append(f"\\textsuperscript{{{mark}}}\\,{escape_latex(text)}")
    if with_footnotes:
        notes += map(escape_latex, table.remarks)
    environment = "table*" if table.widths or len(table.header) > _COLUMNS_IN_HALF_A_PAGE else "table"
    size = r"\scriptsize" if table.widths else r"\small"
    fragment = [
        r"% For \input. Needs \usepackage{booktabs,graphicx}.",
        f"\\begin{{{environment}}}[htbp]",
        r"\centering",
        f"\\caption{{{escape_latex(table.caption)}}}",
        f"\\label{{{label}}}",
        rf"\smallskip{size}\setlength{{\tabcolsep}}{{3pt}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        f"\\begin{{tabular}}{{l{columns}}}",
        r"\toprule",
        *body,
        r"\bottomrule",
        r"\end{tabular}}",
        *([r"\par\smallskip\scriptsize\raggedright", *notes, r"\par"] if notes else []),  # as one paragraph
        f"\\end{{{environment}}}",
    ]
    return "\n".join(fragment) + "\n"


def _entry(entry: Text, footnotes: Footnotes, with_footnotes: bool) -> str:
    text = f"{{{entry.latex}}}" if entry.latex else escape_latex(entry.text)
    if entry.bold:
        text = f"\\textbf{{{text}}}"
    if notes := entry.footnotes if with_footnotes else list(map(_first_sentence, entry.warnings)):
        text += f"\\textsuperscript{{{','.join(footnotes.marks(notes))}}}"
    # Without a width of its own, a sign leaves the digits of a column aligned.
    return f"{text}\\rlap{{\\textsuperscript{{{escape_latex(entry.sign)}}}}}" if entry.sign else text


def _first_sentence(text: str) -> str:
    return sentence(re.split(r"(?<=\.) (?=[A-Z])", text)[0])

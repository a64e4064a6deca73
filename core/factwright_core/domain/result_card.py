"""A result as a notebook shows it."""

from typing import TYPE_CHECKING

from factwright_core.text import urls

if TYPE_CHECKING:
    from factwright_core.domain.results import Result

# The classes keep MathJax from reading two amounts in dollars as a formula. Colours are the notebook's own.
_CARD = """
<div class="tex2jax_ignore mathjax_ignore"
     style="max-width:48em;padding:.2em 1em;border:1px solid #8886;border-radius:6px;overflow-wrap:anywhere">
<p dir="auto" style="font-size:1.15em">{{ result.claim }}</p>
{% if result.rating %}
<p dir="auto"><b>{{ result.rating.label | upper }}</b>, set by {{ result.rating.author }}.
{{ result.rating.note or "" }}</p>
{% endif %}
{% if result.verdict %}
<p><b>{{ result.verdict.label | upper }}</b>
<small>score {{ "%+.2f" % result.verdict.score }}, judged by {{ result.judge }}</small></p>
<p dir="auto">{{ result.verdict.rationale }}</p>
{% else %}
<p><b>FAILED</b></p><pre style="white-space:pre-wrap">{{ result.error or "" }}</pre>
{% endif %}
{% for notice in result.notices %}<p style="white-space:pre-wrap"><i>{{ notice.message }}</i></p>{% endfor %}
{% if result.evidence %}
<details{{ " open" if result.evidence | length < 6 }}><summary>Evidence: {{ result.evidence | length }}</summary>
{% for item in result.evidence %}
<p>[{{ item.id }}] <bdi>{{ item.quote }}</bdi><br><small>
{% if is_web(item.url) %}<a href="{{ item.url }}" target="_blank" rel="noopener noreferrer">{{ item.url }}</a>
{% else %}{{ item.supplied.name if item.supplied else item.url or "" }}{% endif %}
{{ [item.published, item.stance] | select | join(", ") }}</small></p>
{% endfor %}
</details>
{% endif %}
</div>
"""


def card(result: "Result") -> str:
    import jinja2

    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(_CARD)
    return template.render(result=result, is_web=urls.is_web)

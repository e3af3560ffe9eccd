import jinja2

source = "{% for r in rows %}<tr><td>{{ r.name|upper }}</td>{% if r.n > 5 %}{{ '%.2f'|format(r.n) }}{% endif %}{% endfor %}"
rows = [{"name": f"item {n}", "n": n} for n in range(200)]
for _ in range(60):
    result = jinja2.Environment().from_string(source).render(rows=rows)

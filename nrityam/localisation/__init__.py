"""Which pages are translated, and the tools that keep their catalogues. docs/languages.md has the steps."""

"""The parts of judging that know no database. docs/judging.md describes them."""

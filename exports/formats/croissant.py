"""Croissant 1.0 metadata for items.jsonl and the pictures."""

from pathlib import Path

from annotation.core.records import SOURCE_FIELDS
from exports.formats import markup, parquet
from exports.formats.about import ITEMS, About, Data, write_json
from exports.formats.census import Census
from exports.formats.licences import croissant_licence

# The specification fixes this context. Tools compare a file's with it.
_TERMS = (
    "citeAs column extract field fileProperty fileObject fileSet format includes isLiveDataset jsonPath key"
    " md5 parentField path recordSet references regex repeated replace samplingRate separator source"
    " subField transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}
PICTURE_TYPES = {".jpg": "image/jpeg", ".png": "image/png", ".webp": "image/webp"}


def write_croissant(folder: Path, about: About, census: Census, files: dict[str, str]) -> str:
    items_file = {
        "@type": "cr:FileObject",
        "@id": ITEMS,
        "name": ITEMS,
        "contentUrl": ITEMS,
        "encodingFormat": "application/jsonlines",
        "sha256": files[ITEMS],
    }
    distribution, record_sets = [items_file], [_items(about)]
    if pictures := [name for name in files if name.startswith("images/")]:
        distribution.append(_picture_files(pictures))
        record_sets.append(_pictures())
    document = {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": about.task_name,
        "alternateName": markup.one_line(about.title),
        "description": about.description or f"{census.items} {about.kind_description.full_name}.",
        "license": croissant_licence(about.licence),
        "url": about.url,
        "creator": {"@type": "sc:Organization", "name": markup.one_line(about.creator)},
        "version": about.name,
        "datePublished": about.frozen_at[:10],
        "inLanguage": census.languages,
        "distribution": distribution,
        "recordSet": record_sets,
    }
    return write_json(folder, "croissant.json", document)


def _items(about: About) -> Data:
    kinds = parquet.columns(about) | ({"split": "string"} if about.has_dev else {})
    fields = [_column(name, kind) for name, kind in kinds.items() if name not in ("source", *parquet.AS_JSON)]
    fields += [_source_field(name) for name in SOURCE_FIELDS]
    return {"@type": "cr:RecordSet", "@id": "items", "key": {"@id": "items/id"}, "field": fields}


def _column(name: str, kind: str) -> Data:
    source = {"fileObject": {"@id": ITEMS}, "extract": {"column": name}}
    field = _field(f"items/{name}", "sc:Integer" if kind == "int64" else "sc:Text", source)
    return field | ({"repeated": True} if kind == "list" else {})


def _source_field(name: str) -> Data:
    source = {"fileObject": {"@id": ITEMS}, "extract": {"column": "source"}, "transform": {"jsonPath": name}}
    return _field(f"items/source_{name}", "sc:Text", source)


def _picture_files(names: list[str]) -> Data:
    return {
        "@type": "cr:FileSet",
        "@id": "image-files",
        "name": "image-files",
        "encodingFormat": sorted({PICTURE_TYPES[Path(name).suffix] for name in names}),
        "includes": "images" + "/*" * names[0].count("/"),
    }


def _pictures() -> Data:
    def read(part: str) -> Data:
        return {"fileSet": {"@id": "image-files"}, "extract": {"fileProperty": part}}

    fields = [
        _field("images/path", "sc:Text", read("fullpath")),
        _field("images/content", "sc:ImageObject", read("content")),
    ]
    return {"@type": "cr:RecordSet", "@id": "images", "key": {"@id": "images/path"}, "field": fields}


def _field(name: str, data_type: str, source: Data) -> Data:
    return {"@type": "cr:Field", "@id": name, "dataType": data_type, "source": source}

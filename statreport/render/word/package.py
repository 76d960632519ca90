"""The parts of a Word file, and the ties between them."""

import io
from dataclasses import dataclass, field
from typing import Any

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.package import OpcPackage
from docx.opc.packuri import PackURI
from docx.opc.part import Part

from statreport.render.word.xml_text import legal, xml_file


@dataclass
class Package:
    opc: Any = field(default_factory=OpcPackage)
    _parts: dict[str, Part] = field(default_factory=dict)
    _pictures: dict[bytes, Part] = field(default_factory=dict)

    def part(self, kind: str, first: bool = False) -> Part:
        """The "document", or its "styles", "footer" and so on. The first page has its own footer."""
        name = kind + "1" * first
        if name not in self._parts:
            main = kind == "document"
            content_type = getattr(CONTENT_TYPE, "WML_DOCUMENT_MAIN" if main else f"WML_{kind.upper()}")
            self._parts[name] = _Written(PackURI(f"/word/{name}.xml"), content_type, package=self.opc)
            if main:
                self.opc.relate_to(self._parts[name], RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
            else:
                self.tie(kind, first)
        return self._parts[name]

    def tie(self, kind: str, first: bool = False) -> str:
        """The id by which the document knows that part."""
        return self.part("document").relate_to(
            self.part(kind, first), getattr(RELATIONSHIP_TYPE, kind.upper())
        )

    def write(self, kind: str, content: str | bytes, first: bool = False) -> None:
        root = {"header": "hdr", "footer": "ftr"}.get(kind, kind)
        part = self.part(kind, first)
        assert isinstance(part, _Written)
        part.content = xml_file(root, content) if isinstance(content, str) else content

    def link(self, kind: str, address: str) -> str:
        return self.part(kind).relate_to(legal(address), RELATIONSHIP_TYPE.HYPERLINK, is_external=True)

    def picture(self, content: bytes, media_type: str) -> str:
        if content not in self._pictures:
            extension = media_type.removeprefix("image/").removesuffix("+xml")
            name = PackURI(f"/word/media/image{len(self._pictures) + 1}.{extension}")
            self._pictures[content] = Part(name, media_type, content, self.opc)
        return self.part("document").relate_to(self._pictures[content], RELATIONSHIP_TYPE.IMAGE)

    def saved(self, title: str, authors: str, keywords: str, language: str) -> bytes:
        properties = self.opc.core_properties
        # Word allows a property 255 characters.
        properties.title, properties.author = legal(title)[:255], legal(authors)[:255]
        properties.keywords, properties.language = legal(keywords)[:255], language
        properties.last_modified_by = "statreport"
        file = io.BytesIO()
        self.opc.save(file)
        return file.getvalue()


class _Written(Part):
    """A part that is tied to others before its content is known."""

    content = b""

    @property
    def blob(self) -> bytes:
        return self.content

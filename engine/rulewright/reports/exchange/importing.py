"""Where the server still looks for the importer."""

from rulewright.api.importing import ImportedJson, import_tables

from .rulesets import Base

__all__ = ["Base", "ImportedJson", "import_tables"]

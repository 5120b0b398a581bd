"""The frozen values inside `Choices` that belong to one feature each, with their parsers."""

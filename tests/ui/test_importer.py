from segkit.ui.shared import importer


def test_a_widget_that_answers_after_its_file_was_imported_does_nothing(monkeypatch):
    taken = []
    callback = importer._taking("import 2 0 shape", ["forms", "grids"], taken.append)
    for state in ({}, {importer._STATE: {}}, {importer._STATE: {}, "import 2 0 shape": 1}):
        monkeypatch.setattr(importer.st, "session_state", state)
        callback()
    assert taken == ["grids"]

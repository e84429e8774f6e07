from segkit.project.store import Store
from segkit.project.workspace import Workspace


def key(workspace, word):
    return next(key for key, result in workspace.state.results.items() if result.entry.word == word)


def result(workspace, word):
    return workspace.state.results[key(workspace, word)]


def reopened(workspace):
    """As a restarted or a second server would have it."""
    return Workspace(Store(workspace.store.path))


def suggest(workspace):
    workspace.suggester.refresh()
    workspace.suggester.job.wait()
    assert not workspace.suggester.job.error

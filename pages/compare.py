"""Which model should I trust?"""

from segkit.project import comparing
from segkit.ui.compare import controls, results
from segkit.ui.shared import shell

workspace = shell.require("Here you find out which model suits your language best.")
controls.confirm_gold_file(workspace)
comparison = comparing.latest(workspace)
controls.draw(workspace, comparison)
if comparison:
    results.draw(workspace, comparison)
else:
    controls.introduction(workspace)

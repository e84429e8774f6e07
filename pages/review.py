"""What must I fix?"""

from segkit.ui import review
from segkit.ui.shared import shell

review.draw(
    shell.require("Here you correct and approve the analyses, doubtful words first.", suggestions=True)
)

"""What must I fix?"""

from segkit.ui import review, shell

review.draw(
    shell.require("Here you correct and approve the analyses, doubtful words first.", suggestions=True)
)

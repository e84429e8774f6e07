"""The segkit app. Start it with `segkit`, or with `streamlit run app.py`."""

from segkit.ui.shared import shell

shell.run()

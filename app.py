"""The segkit app. Start it with `segkit`, or with `streamlit run app.py`."""

from segkit.ui import shell

shell.run()

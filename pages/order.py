"""In what order do they come?"""

import streamlit as st

from segkit.grammar.ordering import ordering
from segkit.ui import order as views
from segkit.ui.shared import findings, shell
from segkit.ui.shared.text import notice

workspace = shell.require("Here you see the order in which affixes stand around the stem.", suggestions=True)
state = workspace.state
group = findings.heading(state, "Order")
state = findings.trusted(state, group)
order = ordering(state.inventory, group)
if not order.arrows:
    notice("These words have no affixes yet, so there is no order to show. Cut some in Review.")
    st.stop()

views.drawing(order)
views.slot_chart(state, group, order)
views.arrow_evidence(state, group, order)

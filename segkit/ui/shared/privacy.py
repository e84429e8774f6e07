"""Keeps the server from contacting other hosts, and a shared server's visitors from seeing each other."""

import streamlit as st
from streamlit import net_util

LOCAL_HOSTS = ("127.0.0.1", "localhost")


def stop_address_lookups() -> None:
    """Streamlit asks outside hosts for its own address whenever a foreign page tries to connect."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def is_personal() -> bool:
    """Whether the server can be reached from this computer alone."""
    loopback = {*LOCAL_HOSTS, "::1"}
    hosts = st.get_option("server.allowedHosts")
    proxied = any(name.lower().startswith(("x-forwarded-", "forwarded")) for name in st.context.headers)
    return (
        st.get_option("server.address") in loopback and bool(hosts) and loopback >= set(hosts) and not proxied
    )

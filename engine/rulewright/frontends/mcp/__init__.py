"""The Model Context Protocol server, which gives an assistant the HTTP routes as tools."""

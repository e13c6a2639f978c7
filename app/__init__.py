"""The convscope server: everything between HTTP and cnncore."""

"""gunicorn's settings. It reads PORT and WEB_CONCURRENCY by itself."""

worker_class = "gthread"
threads = 8
timeout = 120  # a large import is read within its request
graceful_timeout = 20
control_socket_disable = True  # two servers would share the one in the user's home

"""Gets queued training runs to a worker, and keeps that worker alive."""

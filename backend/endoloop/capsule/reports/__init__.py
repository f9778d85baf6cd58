"""A capsule study's report: drafted, signed, frozen and amended."""

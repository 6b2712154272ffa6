"""Benchmarks, each run as: python -m eval_suite.benchmarks.NAME"""

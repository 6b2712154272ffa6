"""Evaluation: how far a model can be trusted on a corpus, and thresholds that meet a need.

    from eval_suite.evaluation import evaluate_to_folder

    report = evaluate_to_folder(corpus_file, model_folder, index_folder, report_folder)
    print(report["auroc"], report["verdict"]["headline"])

That writes report.html and report.json, and sends nothing. Data flows through the folders in
this order:

    cases/       which rows may be tested on, with their scores and neighbours
    llm/         a language model's answers for a sample of them
    thresholds/  thresholds chosen by need, and their place in a model's folder
    analysis/    cases to figures; together these are the JSON report
    report/      figures to a verdict, tables, plots and a page

cli/ holds the commands, and benchmarks/ the measures of speed.
"""

task: dance_v1_hi
dataset_path: json
dataset_kwargs:
  data_files:
    test: tasks/lm_eval/data/hi-test.jsonl
test_split: test
output_type: multiple_choice
description: 'Answer the question with the letter of the right option.


  '
doc_to_text: prompt
doc_to_choice: letters
doc_to_target: answer_index
metric_list:
- metric: acc
  aggregation: mean
  higher_is_better: true
metadata:
  version: v1

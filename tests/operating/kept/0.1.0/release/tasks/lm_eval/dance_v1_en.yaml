task: dance_v1_en
dataset_path: json
dataset_kwargs:
  data_files:
    test: tasks/lm_eval/data/en-test.jsonl
  description: Content hash f73c0a296f43a3318c0a9454a0d74d411b03d600323c38a3e6703fbf0001f0f8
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

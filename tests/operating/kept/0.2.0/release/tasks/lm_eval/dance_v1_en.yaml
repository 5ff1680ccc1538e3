task: dance_v1_en
dataset_path: json
dataset_kwargs:
  data_files:
    test: tasks/lm_eval/data/en-test.jsonl
  description: Content hash e542b92ab78bf662a4a4db1a1747a51eb13ca0f73ae37a7ba653f81464fa02b5
test_split: test
output_type: multiple_choice
target_delimiter: '

  Answer: '
doc_to_text: prompt
doc_to_choice: letters
doc_to_target: answer_index
metric_list:
- metric: acc
  aggregation: mean
  higher_is_better: true
metadata:
  version: v1

group: dance_v1
task:
- dance_v1_ar
- dance_v1_en
- dance_v1_hi
aggregate_metric_list:
- metric: acc
  aggregation: mean
  weight_by_size: true
metadata:
  version: v1

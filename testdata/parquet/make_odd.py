"""Writes files that a reader could take for something else, with pandas, fastparquet and pyarrow. Run it in this folder."""
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

took = pd.to_timedelta(["30h", "-1us", None, "90s"]).astype("timedelta64[ns]")
pd.DataFrame({"took": took}).to_parquet("durations.parquet", engine="fastparquet")

inner = pa.StructArray.from_arrays([pa.array([4]), pa.array([5])], ["x", "x"])
pq.write_table(pa.Table.from_arrays([[1], [2], [3], inner], ["id", "id", "id_1", "s"]), "repeats.parquet", store_schema=False)

# shellcheck shell=bash
# Sourced by run: installs the peers, starts the servers on loopback, and tells the tests where they are.

servers=$shared/servers
programs=${LAKESQL_SERVERS:-$HOME/.cache/lakesql-servers}
base_port=${LAKESQL_CI_PORT:-29000}
trino_port=$((base_port + 80))

source .ci/kerberos.sh

# conda NAME PACKAGE… installs packages from conda-forge, once.
conda() {
	local prefix=$programs/$1
	shift
	[[ -d $prefix/bin ]] || micromamba create -y -q -p "$prefix" -c conda-forge "$@"
}

# Without static credentials, the cloud SDKs would look for some at their metadata addresses.
export AWS_ACCESS_KEY_ID=lakesql AWS_SECRET_ACCESS_KEY=lakesql-secret AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
export AZURE_STORAGE_ACCOUNT=lakesql AZURE_STORAGE_KEY=bGFrZXNxbA== STORAGE_EMULATOR_HOST=127.0.0.1:$((base_port + 50))

# serve SCRIPT NAME OFFSET starts one server and sets LAKESQL_TEST_<NAME>.
serve() {
	"$servers/$1.sh" start "$scratch/$1" $((base_port + $3))
	export "LAKESQL_TEST_$2=127.0.0.1:$((base_port + $3))"
}

start_trino() {
	# This Trino commits to a Delta table only on an object store, so its catalog must reach S3.
	mkdir -p "$scratch/catalogs"
	cat >"$scratch/catalogs/delta.properties" <<-END
		connector.name=delta_lake
		hive.metastore=file
		hive.metastore.catalog.dir=file://$scratch/trino/delta
		delta.register-table-procedure.enabled=true
		delta.unique-table-location=false
		delta.enable-non-concurrent-writes=true
		fs.native-s3.enabled=true
		s3.endpoint=http://$LAKESQL_TEST_S3
		s3.region=$AWS_REGION
		s3.path-style-access=true
		s3.aws-access-key=$AWS_ACCESS_KEY_ID
		s3.aws-secret-key=$AWS_SECRET_ACCESS_KEY
	END
	TRINO_CATALOGS=$scratch/catalogs serve trino TRINO 80
	export LAKESQL_TEST_TRINO_DIR=$scratch/trino LAKESQL_TEST_TRINO_S3=$LAKESQL_TEST_S3
}

# start_signed_rest DIR PORT is a second SeaweedFS, on PORT to PORT+8. The first lets any request through,
# which is the default policy.
start_signed_rest() {
	local dir=$1 port=$2
	mkdir -p "$dir/data"
	cat >"$dir/identities.json" <<-END
		{"identities": [{"name": "admin", "actions": ["Admin"],
		  "credentials": [{"accessKey": "$AWS_ACCESS_KEY_ID", "secretKey": "$AWS_SECRET_ACCESS_KEY"}]}]}
	END
	cat >"$dir/iam.json" <<-END
		{"policy": {"defaultEffect": "Deny", "storeType": "memory"},
		 "sts": {"tokenDuration": "1h", "maxSessionLength": "1h", "issuer": "lakesql", "signingKey": "bGFrZXNxbC1sYWtlc3FsLWxha2VzcWwtbGFrZXNxbA=="}}
	END
	(
		source "$servers/common.sh"
		launch "$programs/seaweedfs/bin/weed" server -dir data -ip 127.0.0.1 -ip.bind 127.0.0.1 -master.telemetry=false \
			-master.peers none -master.volumeSizeLimitMB 64 -volume.max 100 -volume.preStopSeconds 0 -s3 -s3.config identities.json -s3.iam.config iam.json \
			-s3.port.iceberg "$port" -s3.port $((port + 1)) -s3.port.grpc $((port + 2)) -master.port $((port + 3)) \
			-master.port.grpc $((port + 4)) -volume.port $((port + 5)) -volume.port.grpc $((port + 6)) \
			-filer.port $((port + 7)) -filer.port.grpc $((port + 8))
		await http --aws-sigv4 aws:amz:us-east-1:s3tables -u "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" -d '{"name":"warehouse"}' \
			-H 'X-Amz-Target: S3Tables.CreateTableBucket' -H 'Content-Type: application/x-amz-json-1.1' "http://127.0.0.1:$((port + 1))/"
	)
	export LAKESQL_TEST_SIGNED_REST=127.0.0.1:$port
}

start_servers() {
	# The builds of deltalake and pyiceberg need different versions of Python.
	conda peers python=3.12 deltalake=1.5.0 pyarrow fastavro
	conda pyiceberg python=3.13 pyiceberg=0.11.1 pyarrow sqlalchemy fastavro
	conda duckdb python=3.12 python-duckdb pytz
	export LAKESQL_TEST_DUCKDB=$programs/duckdb/bin/python
	export LAKESQL_TEST_PYTHON=$programs/peers/bin/python LAKESQL_TEST_PYICEBERG=$programs/pyiceberg/bin/python
	serve s3 S3 0
	serve azure AZURE 10
	serve glue GLUE 20
	serve iceberg-rest REST 30
	start_signed_rest "$scratch/signed-rest" $((base_port + 70))
	serve hdfs HDFS 40
	serve gcs GCS 50
	serve hms HMS 60
	export LAKESQL_TEST_HMS_DIR=$scratch/hms LAKESQL_TEST_SPARK_SQL=$servers/spark-sql.sh
	start_kerberos "$scratch/kerberos" $((base_port + 90))
	start_trino
}

stop_servers() {
	local name
	stop_kerberos "$scratch/kerberos"
	for name in s3 azure glue iceberg-rest hdfs gcs hms; do
		if [[ -d $scratch/$name ]]; then "$servers/$name.sh" stop "$scratch/$name" || true; fi
	done
	if [[ -d $scratch/signed-rest ]]; then "$servers/iceberg-rest.sh" stop "$scratch/signed-rest" || true; fi
	if [[ -d $scratch/trino ]]; then "$servers/trino.sh" stop "$trino_port" || true; fi
}

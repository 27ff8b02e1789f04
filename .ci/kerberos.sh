# shellcheck shell=bash
# Sourced by servers.sh: MIT's KDC, and a metastore and an HDFS that require its tickets.

# start_kerberos DIR PORT takes PORT to PORT+4, and needs the plain metastore to be running.
start_kerberos() {
	local dir=$1 port=$2 krb5=$programs/krb5 realm=LAKESQL.TEST
	local jars=$programs/spark/lib/python3.11/site-packages/pyspark/jars
	conda krb5 krb5
	mkdir -p "$dir"/{kdc,front,hdfs/classes}
	cat >"$dir/krb5.conf" <<-END
		[libdefaults]
		default_realm = $realm
		dns_lookup_kdc = false
		dns_lookup_realm = false
		dns_canonicalize_hostname = false
		udp_preference_limit = 1
		[realms]
		$realm = {
		kdc = 127.0.0.1:$port
		}
	END
	cat >"$dir/kdc.conf" <<-END
		[realms]
		$realm = {
		database_name = $dir/principals
		key_stash_file = $dir/stash
		kdc_listen = 127.0.0.1:$port
		kdc_tcp_listen = 127.0.0.1:$port
		}
	END
	(
		source "$servers/common.sh"
		export KRB5_CONFIG=$dir/krb5.conf KRB5_KDC_PROFILE=$dir/kdc.conf
		"$krb5/sbin/kdb5_util" create -s -P lakesql
		for principal in hive/localhost hdfs/localhost ana; do
			"$krb5/sbin/kadmin.local" add_principal +requires_preauth -randkey "$principal"
			"$krb5/sbin/kadmin.local" ktadd -k "$dir/${principal%/*}.keytab" "$principal"
		done
		dir=$dir/kdc launch "$krb5/sbin/krb5kdc" -n
		dir=$dir/kdc await listening "$port"
		"$krb5/bin/kinit" -k -t "$dir/ana.keytab" -c "$dir/ana.cache" ana
		# hive-common goes first, as for the metastore itself.
		dir=$dir/front launch java -Xmx128m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Djava.net.preferIPv4Stack=true \
			-Djava.security.krb5.conf="$dir/krb5.conf" -cp "$(echo "$jars"/hive-common-*.jar):$jars/*" "$PWD/.ci/KerberosFront.java" \
			"$dir/hive.keytab" "hive/localhost@$realm" $((port + 1)) "${LAKESQL_TEST_HMS#*:}"
		dir=$dir/front await listening $((port + 3))
	) >/dev/null

	# The server's script has this folder on its class path; the tests' client reads it too.
	local setting
	{
		echo '<configuration>'
		for setting in hadoop.security.authentication=kerberos hadoop.rpc.protection=privacy \
			dfs.{namenode,datanode}.kerberos.principal=hdfs/localhost@$realm dfs.{namenode,datanode}.keytab.file="$dir/hdfs.keytab" \
			dfs.block.access.token.enable=true dfs.data.transfer.protection=privacy ignore.secure.ports.for.testing=true \
			dfs.permissions.enabled=false; do
			echo "<property><name>${setting%%=*}</name><value>${setting#*=}</value></property>"
		done
		echo '</configuration>'
	} >"$dir/hdfs/classes/hdfs-site.xml"
	cp "$dir/hdfs/classes/"{hdfs,core}-site.xml
	JAVA_TOOL_OPTIONS=-Djava.security.krb5.conf=$dir/krb5.conf "$servers/hdfs.sh" start "$dir/hdfs" $((port + 4))

	export LAKESQL_TEST_KERBEROS_DIR=$dir LAKESQL_TEST_KERBEROS_HDFS=127.0.0.1:$((port + 4))
	export LAKESQL_TEST_KERBEROS_HMS=localhost:$((port + 1)),localhost:$((port + 2)),localhost:$((port + 3))
}

stop_kerberos() {
	local name
	for name in kdc front hdfs; do
		# Every server's script stops in the same way.
		if [[ -d $1/$name ]]; then "$servers/hdfs.sh" stop "$1/$name" || true; fi
	done
}

import java.io.ByteArrayOutputStream;
import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.shims.ShimLoader;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocolUtil;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.server.TThreadPoolServer;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TServerSocket;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/**
 * Puts Hive's own SASL server in front of a running metastore, on three ports of loopback: for
 * authentication, integrity and privacy. Arguments: KEYTAB PRINCIPAL FIRST_PORT METASTORE_PORT
 */
public class KerberosFront {
    public static void main(String[] args) throws Exception {
        var conf = new Configuration();
        conf.set("hadoop.security.authentication", "kerberos");
        UserGroupInformation.setConfiguration(conf);
        var bridge = ShimLoader.getHadoopThriftAuthBridge().createServer(args[0], args[1]);

        // The server has a thread for each connection, and so a connection of its own to the metastore.
        var behind = ThreadLocal.withInitial(() -> new TSocket("127.0.0.1", Integer.parseInt(args[3])));
        TProcessor relay = (in, out) -> {
            if (!behind.get().isOpen()) {
                behind.get().open();
            }
            copyMessage(in.getTransport(), behind.get());
            copyMessage(behind.get(), out.getTransport());
            return true;
        };
        int port = Integer.parseInt(args[2]);
        for (String protection : new String[] {"auth", "auth-int", "auth-conf"}) {
            var socket = new TServerSocket(new InetSocketAddress("127.0.0.1", port++));
            var sasl = bridge.createTransportFactory(Map.of("javax.security.sasl.qop", protection, "javax.security.sasl.server.authentication", "true"));
            new Thread(new TThreadPoolServer(new TThreadPoolServer.Args(socket).processor(relay).transportFactory(sasl))::serve).start();
        }
    }

    static void copyMessage(TTransport from, TTransport to) throws TException {
        var seen = new ByteArrayOutputStream();
        var protocol = new TBinaryProtocol(new TIOStreamTransport() {
            @Override
            public int read(byte[] buffer, int offset, int length) throws TTransportException {
                int count = from.read(buffer, offset, length);
                seen.write(buffer, offset, count);
                return count;
            }
        });
        protocol.readMessageBegin();
        TProtocolUtil.skip(protocol, TType.STRUCT);
        to.write(seen.toByteArray());
        to.flush();
    }
}

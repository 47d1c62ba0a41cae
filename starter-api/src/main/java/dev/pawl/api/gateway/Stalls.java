package dev.pawl.api.gateway;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.timeout.WriteTimeoutHandler;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.internal.net.NetSocketInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Drops a connection whose other end does not read. Vert.x's own close would wait for that end for ever. */
final class Stalls {
    private final ChannelGroup open = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);

    /** Only bytes that wait count, so a quiet connection stays. It also holds after an upgrade. */
    void dropAfter(Duration limit, HttpConnection connection) {
        Channel channel = ((ConnectionBase) connection).channel();
        open.add(channel);
        channel.pipeline().addFirst(new WriteTimeoutHandler(limit.toMillis(), TimeUnit.MILLISECONDS) {
            @Override
            protected void writeTimedOut(ChannelHandlerContext context) {
                drop(context.channel());
            }
        });
    }

    void dropAll() {
        open.forEach(channel -> channel.eventLoop().execute(() -> drop(channel)));
    }

    static void drop(NetSocket socket) {
        drop(((NetSocketInternal) socket).channelHandlerContext().channel());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The connection's own handlers hear of its end.
    private static void drop(Channel channel) {
        if (channel.isOpen()) {
            // With a reset, the kernel too lets go of what is unsent.
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
            channel.pipeline().firstContext().close();
        }
    }
}

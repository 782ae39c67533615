package standalone

import (
	"errors"
	"flag"
	"io"
	"log"
	"strconv"
	_ "unsafe" // for go:linkname

	"github.com/sirupsen/logrus"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"google.golang.org/grpc/grpclog"
	"gopkg.in/natefinch/lumberjack.v2"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

// The API server's etcd client logs to standard error, and has no setting for it.
//
//go:linkname etcdClientLogger k8s.io/apiserver/pkg/storage/storagebackend/factory.etcd3ClientLogger
var etcdClientLogger *zap.Logger

// redirectLogs sends every library's log to one rotated file, and returns the logger for etcd.
// What is fatal also goes to the terminal.
func redirectLogs(path string, verbosity int, terminal io.Writer) (*zap.Logger, error) {
	file := &lumberjack.Logger{Filename: path, MaxSize: 10, MaxBackups: 2}
	// Opens the file, so that a failure is reported rather than ignored at each line. A full disk is waited out.
	if _, err := file.Write(nil); err != nil && !isNoSpace(err) {
		return nil, err
	}
	flags := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(flags)
	if err := errors.Join(
		flags.Set("logtostderr", "false"),
		flags.Set("one_output", "true"),
		flags.Set("stderrthreshold", "FATAL"),
		flags.Set("v", strconv.Itoa(verbosity)),
	); err != nil {
		return nil, err
	}
	klog.SetOutput(bestEffortWriter{file})
	ctrllog.SetLogger(klog.Background())
	log.SetOutput(file)
	logrus.SetOutput(bestEffortWriter{file})
	grpclog.SetLoggerV2(grpclog.NewLoggerV2(io.Discard, io.Discard, file))
	// The controllers use deprecated APIs on purpose.
	rest.SetDefaultWarningHandler(rest.NoWarnings{})

	encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
	etcd := zap.New(zapcore.NewTee(
		zapcore.NewCore(encoder, zapcore.AddSync(bestEffortWriter{file}), zapcore.WarnLevel),
		zapcore.NewCore(encoder, zapcore.AddSync(terminal), zapcore.PanicLevel),
	)).Named("etcd")
	etcdClientLogger = etcd.Named("client")
	return etcd, nil
}

// bestEffortWriter drops what it cannot write, so that a full disk does not turn each log line into an error on the terminal.
type bestEffortWriter struct{ io.Writer }

func (l bestEffortWriter) Write(p []byte) (int, error) {
	_, _ = l.Writer.Write(p)
	return len(p), nil
}
